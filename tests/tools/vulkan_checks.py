"""Khronos's checks on a run on the vulkan device: the validation layers, and spirv-val."""

import subprocess
from pathlib import Path

SYNCHRONISATION = [
    "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT",
]


def settings_for(folder: Path) -> dict[str, str]:
    """The environment of a run that leaves its modules and the layers' log in the folder."""
    options = {
        "debug_action": "VK_DBG_LAYER_ACTION_LOG_MSG",
        "report_flags": "error,warn,perf",
        "log_filename": str(folder / "layers.log"),
        "enables": ",".join(SYNCHRONISATION),
    }
    lines = [f"khronos_validation.{name} = {value}\n" for name, value in options.items()]
    (folder / "vk_layer_settings.txt").write_text("".join(lines))
    return {
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
        "VK_LAYER_SETTINGS_PATH": str(folder),
        "HEDDLE_VULKAN_SAVE_SPIRV": str(folder),
    }


def complaints(folder: Path, has_launched: bool) -> str:
    """Empty if that run was valid."""
    log, modules = folder / "layers.log", sorted(folder.glob("*.spv"))
    if has_launched and not (log.exists() and modules):
        return "no module was saved" if log.exists() else "the validation layers were not loaded"
    for module in modules:
        command = ["spirv-val", "--target-env", "vulkan1.2", str(module)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode or done.stdout or done.stderr:
            return f"spirv-val says of {module.name}:\n{done.stdout}{done.stderr}"
    said = log.read_text(errors="replace") if log.exists() else ""
    return said and f"the validation layers say:\n{said[:4000]}"
