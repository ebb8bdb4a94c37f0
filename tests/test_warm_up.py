import subprocess
import sys
from pathlib import Path

CHECK = """
import sys
from numba.core.dispatcher import Dispatcher
from cresceptron import Project, warm_up
from scenes import clutter, paste, toy

def loaded():
    modules = [module for name, module in sys.modules.items() if name.startswith("cresceptron.")]
    kernels = {each for module in modules for each in vars(module).values() if isinstance(each, Dispatcher)}
    return {(each.__name__, str(signature)) for each in kernels for signature in each.signatures}

warm_up()
before, project = loaded(), Project()
for seed in range(6):
    project.learn(*toy(seed), "ab"[seed > 4])
project.recognize(paste(clutter(0), toy(1), 90, 110, 0.8, 70)[0], min_confidence=0)
print(sorted(loaded() - before))
"""


def test_no_kernel_is_left_for_a_first_search_to_compile():
    run = subprocess.run(
        [sys.executable, "-c", CHECK], cwd=Path(__file__).parent, capture_output=True, text=True
    )
    assert (run.stdout.strip(), run.stderr) == ("[]", "")
