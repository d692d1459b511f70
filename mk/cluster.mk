# `make check-cluster` runs the recipes of docs/many-machines.md on GNU parallel and on a private Slurm. In
# namespaces of their own, the daemons have only loopback to listen on, and cannot outlive the check.

.PHONY: check-cluster
check-cluster: $(BUILD)/tessera
	@$(INSTALL_PACKAGES) slurm-wlm munge parallel iproute2
	unshare --net --uts --pid --fork --kill-child --mount-proc tests/cluster/check.sh $(BUILD)/tessera $(BUILD)/cluster
