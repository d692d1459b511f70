# `make check-guides` runs the commands of the guides. `make check-cameras` also holds cameras and depth against
# OpenCV, and has COLMAP read the exported cameras (docs/cameras.md).

GUIDES := cameras datasets inspection

.PHONY: check-guides check-cameras
check-guides: $(BUILD)/tessera
	@for guide in $(GUIDES); do \
	    rm -rf $(BUILD)/guides/$$guide && mkdir -p $(BUILD)/guides/$$guide && \
	    (cd $(BUILD)/guides/$$guide && PATH=$(abspath $(BUILD)):$$PATH \
	        $(CURDIR)/tests/install/examples.sh $(CURDIR)/docs/$$guide.md >log) || exit; \
	done

check-cameras: check-guides
	@$(INSTALL_PACKAGES) colmap python3-opencv
	@/usr/bin/python3 tests/cameras/check.py $(BUILD)/tessera
