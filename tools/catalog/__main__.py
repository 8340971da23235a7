from pathlib import Path

from catalog.schemas import write_bundle

ROOT = Path(__file__).resolve().parents[2]

write_bundle(ROOT / "shared/catalog/data/schemas.tsv")
