"""Garbage collection, threads, signals, fork and exit. A crash or a hang fails these."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from numpy.testing import assert_array_equal
from shapes import BOX


def test_things_may_go_in_any_order(run_python):
    assert run_python("""
        import itertools
        expected = tessera.render(BOX).color.copy()
        uses = {"renderer": lambda it: it.render(BOX).color, "scene": lambda it: it.render().color,
                "frame": lambda it: it.color, "view": lambda it: it[::-1]}
        for order in itertools.permutations(uses):
            held = {"renderer": tessera.Renderer(threads=2)}
            held["scene"] = held["renderer"].load(BOX)
            held["frame"] = held["scene"].render()
            held["view"] = held["frame"].color[::-1]
            for name in order:
                del held[name]
                gc.collect(0)
                assert all((uses[left](it) == expected).all() for left, it in held.items())
        print("done")
    """) == ["done"]


def test_a_finalizer_may_render_in_a_cycle_within_a_call_or_at_exit(run_python):
    assert (
        run_python("""
        class Late:
            def __init__(self, scene):
                self.scene, self.frame, self.cycle = scene, scene.render(), self
            def __del__(self):
                print(self.scene.render().color.tobytes() == self.frame.color.tobytes())

        Late(tessera.Renderer().load(BOX))
        gc.collect()

        gc.disable()
        scene = tessera.Renderer().load(BOX)
        Late(scene)
        scene._renderer._context.run(gc.collect)

        last = Late(scene)
        last.cycle = None
    """)
        == ["True"] * 3
    )


def test_nothing_is_left_behind(run_python):
    assert run_python("""
        import resource
        def use():
            renderer = tessera.Renderer(threads=3)
            renderer.render(tessera.Mesh(points), size=(256, 256), aov="position", overrides="ao.method=none")
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        points = np.random.default_rng(0).random((20000, 3))
        threads = len(os.listdir("/proc/self/task"))
        peaks = [use() for _ in range(60)]
        print(peaks[-1] - peaks[19] < 20000, len(os.listdir("/proc/self/task")) - threads < 10)
    """) == ["True", "True"]


def test_threads_may_share_a_renderer_while_it_is_closed(renderer):
    def draw(width):
        if width % 3 == 0:
            renderer.close()
        return renderer.render(BOX, size=(width, 16)).color

    widths = range(8, 32)
    with ThreadPoolExecutor(4) as pool:
        for color, width in zip(list(pool.map(draw, widths)), widths):
            assert_array_equal(color, draw(width))


def test_other_threads_run_and_ctrl_c_cancels(run_python):
    """The timer's thread needs the GIL, and the second render needs the first to have stopped."""
    assert run_python("""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        renderer = tessera.Renderer()
        before, scene = renderer.render(BOX).color, renderer.load(ENDLESS)
        try:
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            scene.render()
        except KeyboardInterrupt:
            print("interrupted", (renderer.render(BOX).color == before).all())
    """) == ["interrupted", "True"]


def test_fork_and_exit_in_the_middle_of_a_render(run_python):
    assert run_python("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        renderer = tessera.Renderer(threads=2)
        scene = renderer.load(BOX)
        before = scene.render().color
        threading.Thread(target=renderer.load(ENDLESS).render, daemon=True).start()
        time.sleep(0.2)
        if os.fork() == 0:
            print((scene.render().color == before).all())
            del renderer, scene
            sys.exit()
        print(os.wait()[1])
    """) == ["True", "0"]


def test_another_modules_floating_point_mode_changes_no_pixel(run_python):
    source = "#include <fenv.h>\nvoid round_up(void) { fesetround(FE_UPWARD); }"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-x", "c", "-", "-lm", "-o", "other.so"],
        input=source,
        text=True,
        check=True,
    )
    assert run_python("""
        import ctypes
        before = tessera.render(BOX, size=(200, 200), hdr=True, threads=2).color
        ctypes.CDLL("./other.so").round_up()
        print((tessera.render(BOX, size=(200, 200), hdr=True, threads=2).color == before).all())
        print(len(sys.argv) + 1e-30 > 1)
    """) == ["True", "True"]
