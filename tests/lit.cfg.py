"""Configures lit for every test. Run it through the script `lit` in the build folder."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from lit.formats import ShTest


def find_clang() -> str | None:
    """Returns a clang, of a version that has `teams loop`, whose OpenMP library is installed."""
    for clang in sorted(Path("/usr/bin").glob("clang-[0-9][0-9]"), reverse=True):
        probe = b"#include <omp.h>\n#if __clang_major__ < 17\n#error\n#endif\n"
        command = [str(clang), "-fopenmp", "-fsyntax-only", "-xc", "-"]
        if subprocess.run(command, input=probe, capture_output=True, check=False).returncode == 0:
            return str(clang)
    return None


def configure_gpus(config: Any, lit_config: Any, is_sanitized: bool) -> None:
    """Says where %each-device runs. The sanitized build would only make the same PTX again."""
    config.environment["HEDDLE_TEST_GPUS"] = "sim:sm_90" if is_sanitized else "sim:sm_75 sim:sm_90"
    if ptxas := shutil.which("ptxas"):
        config.available_features.add("ptxas")
        if not is_sanitized:
            config.environment["HEDDLE_TEST_PTXAS"] = ptxas
    elif os.environ.get("HEDDLE_REQUIRE_PTXAS"):
        lit_config.fatal("ptxas is not on PATH, and HEDDLE_REQUIRE_PTXAS is set")
    else:
        lit_config.warning("ptxas is not on PATH, so no PTX is assembled")
    if shutil.which("nvcc"):
        config.available_features.add("nvcc")


def configure_vulkan(config: Any, lit_config: Any, is_sanitized: bool) -> None:
    """Tests get lavapipe even where there is a GPU."""
    data = Path("/usr/share/vulkan")
    drivers = os.pathsep.join(map(str, data.glob("icd.d/lvp_icd*.json")))
    config.environment["VK_ICD_FILENAMES"] = drivers or "absent.json"
    settings = {**config.environment, "HEDDLE_DEVICE": "vulkan"}
    command = [f"{lit_config.params['build']}/bin/heddle", "--list-devices"]
    listing = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    has_checks = shutil.which("spirv-val") and any(data.glob("*/VkLayer_khronos_validation.json"))
    if not (has_checks and re.search(r"^vulkan +device", listing.stdout, re.MULTILINE)):
        report = lit_config.fatal if os.environ.get("HEDDLE_REQUIRE_VULKAN") else lit_config.warning
        report("vulkan is not tested: it needs lavapipe, the validation layers and spirv-val")
        return
    config.available_features.add("vulkan")
    config.environment["HEDDLE_TEST_VALIDATE_VULKAN"] = "1"
    leaks = Path(__file__).parent / "tools/leaks.supp"
    config.environment["LSAN_OPTIONS"] = f"suppressions='{leaks}':print_suppressions=0"
    if not is_sanitized:
        config.environment["HEDDLE_TEST_GPUS"] += " vulkan"


def configure(config: Any, lit_config: Any) -> None:
    params = lit_config.params
    build = Path(params["build"])
    is_sanitized = params["sanitize"].upper() in ("ON", "TRUE", "YES", "1")
    config.name = "heddle"
    config.test_format = ShTest(execute_external=True)
    config.suffixes = [".c", ".cl", ".cu", ".ir", ".test"]
    config.excludes = ["Inputs", "tools"]
    config.test_source_root = str(Path(__file__).parent)
    config.test_exec_root = str(build / "tests")

    config.environment["PATH"] = os.pathsep.join([os.environ["PATH"], params["llvm_tools"]])
    config.environment["HEDDLE_DEVICE"] = "cpu"  # even where there is a GPU
    config.environment["HEDDLE_VERIFY"] = "1"
    config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    # A sanitizer's report must not pass for the failure that `not` expects.
    # Up to gcc 13, the leak checker misreads a loaded library's thread-local block if that lies
    # 16 bytes into a page, and crashes. It finds those blocks without the interceptor too.
    config.environment["ASAN_OPTIONS"] = (
        "abort_on_error=1:allocator_may_return_null=1:intercept_tls_get_addr=0"
    )
    config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:print_stacktrace=1"

    # A name comes before any other that it starts with.
    paths = {
        "%heddle-opt": build / "tests/heddle-opt",
        "%heddle-inspect": build / "bin/heddle-inspect",
        "%each-device": Path(__file__).parent / "tools/each_device.py",
        "%heddle": build / ("tests/heddle-sanitized" if is_sanitized else "bin/heddle"),
        "%build": build,
        "%cc": params["cc"],
        "%ptx-run": build / "tests/ptx-run",
        "%nvrtc": build / "tests/nvrtc-compile",
        "%python": sys.executable,
        "%root": Path(__file__).parent.parent,
    }
    config.substitutions += [(name, shlex.quote(str(path))) for name, path in paths.items()]

    configure_gpus(config, lit_config, is_sanitized)
    configure_vulkan(config, lit_config, is_sanitized)
    if gpus := params.get("gpus"):
        config.environment["HEDDLE_TEST_GPUS"] = gpus
    if clang := find_clang():
        config.available_features.add("clang")
        config.substitutions.append(("%clang", clang))
    config.available_features.update(tool for tool in ("ccache", "gdb") if shutil.which(tool))
    if (build / "tests/x86-encodings").exists():
        config.available_features.add("zydis")
    if shutil.which("qemu-x86_64") and platform.machine() == "x86_64":
        config.available_features.add("qemu")
    if is_sanitized:
        config.available_features.add("sanitized")
        # This run is about heddle's own code, and the host compiler would take most of its time.
        config.environment["HEDDLE_CC"] = str(Path(__file__).parent / "tools/quick-cc")
    if {"avx2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split()):
        config.available_features.add("avx2")
        config.environment["HEDDLE_TEST_NATIVE"] = "1"
    if backend := params.get("backend"):
        config.environment["HEDDLE_CPU_BACKEND"] = backend
        config.available_features.add(f"{backend}-throughout")
        # Only the C compiler makes code for older processors.
        baseline = "HEDDLE_CPU_ISA=baseline"
        config.substitutions.append((baseline, f"HEDDLE_CPU_BACKEND=cc {baseline}"))


configure(globals()["config"], globals()["lit_config"])
