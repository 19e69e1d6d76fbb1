import subprocess
import sys

# In a process of its own, since other tests call kernels too.
UNREACHED = """
import importlib, pkgutil, foundry
from worker.rehearsal import kernels, rehearse
rehearse()
for module in pkgutil.walk_packages(foundry.__path__, "foundry."):
    if "kernels import" in open(importlib.util.find_spec(module.name).origin, encoding="utf-8").read():
        importlib.import_module(module.name)
callees = {name for kernel in kernels() for name in kernel.py_func.__code__.co_names}
print(len(kernels()), *(k.__name__ for k in kernels() if not k.signatures and k.__name__ not in callees))
"""


def test_the_rehearsal_reaches_every_kernel():
    done = subprocess.run([sys.executable, "-c", UNREACHED], capture_output=True, text=True, check=True)
    count, *unreached = done.stdout.split()
    assert int(count) > 10
    assert unreached == []
