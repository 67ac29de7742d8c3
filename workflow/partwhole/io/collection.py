"""Finding the meshes in a folder."""

import os
from pathlib import Path

from partwhole.errors import InputError, naming
from partwhole.io.read import FORMATS, MESH_FORMATS

# The official benchmark keeps its scans in `views_20`; macOS adds the other to archives.
SKIPPED_FOLDERS = {"views_20", "__MACOSX"}
OTHER_3D_FORMATS = (FORMATS.keys() - MESH_FORMATS.keys()) | {
    ".3dm", ".3ds", ".abc", ".amf", ".blend", ".brep", ".catpart", ".dae", ".drc", ".dwg", ".dxf",
    ".f3d", ".fbx", ".fcstd", ".ifc", ".iges", ".igs", ".ipt", ".jt", ".max", ".prt", ".skp",
    ".sldasm", ".sldprt", ".usd", ".usda", ".usdc", ".usdz", ".vtk", ".vtp", ".wrl", ".x3d", ".x_t",
}  # fmt: skip


def find_meshes(folder: Path) -> list[str]:
    """Sorted paths, relative to the folder and with forward slashes. Hidden files do not count.

    A 3D file that cannot be a model is listed too, so that reading it complains, unless a mesh has its name.
    """
    with naming(folder):
        if not folder.is_dir():
            raise InputError("no such folder")
        files = _walk(folder, {folder.resolve()})
        meshes = [file for file in files if file.suffix.lower() in MESH_FORMATS]
        converted = {mesh.with_suffix("") for mesh in meshes}
        others = (file for file in files if file.suffix.lower() in OTHER_3D_FORMATS)
        meshes += [file for file in others if file.with_suffix("") not in converted]
        if not meshes:
            raise InputError(f"holds no meshes ({', '.join(MESH_FORMATS)})")
    return sorted(mesh.relative_to(folder).as_posix() for mesh in meshes)


def _walk(folder: Path, above: set[Path]) -> list[Path]:
    """Follows links, except back to a folder `above`."""
    files = []
    for entry in os.scandir(folder):
        path = Path(entry)
        if entry.name.startswith(".") or entry.name in SKIPPED_FOLDERS:
            continue
        if not entry.is_dir():
            files.append(path)
        elif path.resolve() not in above:
            files += _walk(path, above | {path.resolve()})
    return files
