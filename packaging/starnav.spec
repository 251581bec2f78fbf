# PyInstaller recipe for Linux, Windows and macOS. Run it on the system that the app is for.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage

root = Path(SPECPATH).parent
sys.path.insert(0, str(root))
from starnav import __version__

data = [(str(root / name), f"starnav/_data/{name}") for name in ("maps", "resources", "docs")]
data += collect_data_files("qtawesome", includes=["fonts/materialdesignicons6-*"])
data += [(source, f"licenses/{target}") for source, target in copy_metadata("starnav", recursive=True)]

icon = None
if sys.platform != "linux":
    icon = str(Path(workpath) / ("starnav.icns" if sys.platform == "darwin" else "starnav.ico"))
    if not QImage(str(root / "resources/icons/starnav.svg")).save(icon):
        raise SystemExit(f"Qt could not write {icon}")

analysis = Analysis(
    [str(root / "starnav/__main__.py")],
    pathex=[str(root)],
    datas=data,
    hiddenimports=collect_submodules("starnav"),  # commands and features are imported by name
    excludes=["tkinter", "pytest", "hypothesis", "mypy", "setuptools", "pip", "rich"],
)
if sys.platform == "linux":
    # The desktop's own GTK, fonts and printing libraries suit it better than copies of this machine's.
    kept = ["libxcb-*", "libxkbcommon*", "libsqlite3*", "libffi*", "libcrypto*", "libssl*", "libbz2*", "liblzma*"]
    analysis.exclude_system_libraries(kept)
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True)


# Windows and macOS tell console programs from windowed ones, so there the bundle has one of each.
programs = [program("starnav", console=True)]
if sys.platform != "linux":
    programs.insert(0, program("starnav-window", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="starnav")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="starnav.app",
        icon=icon,
        bundle_identifier="starnav.starnav",
        version=__version__,
        info_plist={
            "CFBundleExecutable": "starnav-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "starnav campaign",
                    "CFBundleTypeExtensions": ["starnav"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
