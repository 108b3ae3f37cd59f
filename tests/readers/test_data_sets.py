"""Data sets go from Datumaro, on which CVAT is built, through the package and back.

It needs a built package: run `npm run dev` first.
"""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import datumaro as dm
import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps
from pycocotools.coco import COCO

CLASSES = ["background", "disc", "ring"]
Y, X = np.mgrid[:120, :160]
DISC = np.hypot(X - 40, Y - 50) < 25
RING = abs(np.hypot(X - 115, Y - 70) - 22) < 9
PIXELS = np.dstack([X, Y, 200 * DISC + 100 * RING]).astype(np.uint8)


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


class DataSets(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def written_by_datumaro(self, name, **options):
        masks = [dm.Mask(mask, label=n, id=n, group=n) for n, mask in [(1, DISC), (2, RING)]]
        media = dm.Image.from_numpy(PIXELS, ext=".png")
        item = dm.DatasetItem("shapes", subset="train", media=media, annotations=masks)
        theirs = str(self.folder / "theirs")
        data = dm.Dataset.from_iterable([item], categories=CLASSES)
        data.export(theirs, name, save_media=True, **options)
        return shutil.make_archive(theirs, "zip", theirs)

    def convert(self, *files):
        command = ["node", Path(__file__).with_name("convert.js"), self.folder, *files]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def unpacked(self, layout):
        shutil.unpack_archive(self.folder / f"{layout}.zip", self.folder / layout)
        return self.folder / layout

    def masks(self, layout):
        coco = COCO(self.unpacked(layout) / "annotations/instances_default.json")
        return {
            coco.cats[a["category_id"]]["name"]: coco.annToMask(a) > 0 for a in coco.anns.values()
        }

    def assert_exact(self, report):
        self.assertEqual((report["objects"], report["unmatched"]), (2, []))
        masks = self.masks("coco-rle")
        assert_array_equal(masks["disc"], DISC)
        assert_array_equal(masks["ring"], RING)

    def test_coco_masks_come_in_exactly(self):
        self.assert_exact(
            self.convert(self.written_by_datumaro("coco_instances", segmentation_mode="mask"))
        )

    def test_label_pictures_come_in_exactly(self):
        zip_file = self.written_by_datumaro("voc_segmentation", label_map="source")
        self.assert_exact(self.convert(zip_file))

    def test_coco_polygons_come_in_as_pycocotools_draws_them(self):
        self.convert(self.written_by_datumaro("coco_instances", segmentation_mode="polygons"))
        theirs = COCO(self.folder / "theirs/annotations/instances_train.json")
        drawn = theirs.annToMask(theirs.anns[1]) > 0
        self.assertGreaterEqual(iou(self.masks("coco-rle")["disc"], drawn), 0.98)

    def test_datumaro_and_pycocotools_read_our_coco(self):
        self.convert(self.written_by_datumaro("coco_instances", segmentation_mode="mask"))
        for layout, kinds in [("coco", ["polygon", "mask"]), ("coco-rle", ["mask", "mask"])]:
            data = dm.Dataset.import_from(str(self.unpacked(layout)), "coco_instances")
            (item,) = data
            labels = data.categories()[dm.AnnotationType.label]
            shapes = [one for one in item.annotations if one.type != dm.AnnotationType.bbox]
            shapes.sort(key=lambda one: one.label)
            self.assertEqual([one.type.name for one in shapes], kinds)
            self.assertEqual([labels[one.label].name for one in shapes], CLASSES[1:])
            assert_array_equal(shapes[1].image, RING)
            assert_array_equal(item.media.data, PIXELS)
            self.assertGreaterEqual(iou(self.masks(layout)["disc"], DISC), 0.98)

    def test_every_layout_of_ours_comes_back(self):
        self.convert(self.written_by_datumaro("coco_instances", segmentation_mode="mask"))
        least = {"coco": 0.98, "coco-rle": 1, "yolo": 0.98, "classes": 1}
        copies = [
            shutil.copy(self.folder / f"{n}.zip", self.folder / f"first-{n}.zip") for n in least
        ]
        for copy, wanted in zip(copies, least.values(), strict=True):
            self.assertEqual(self.convert(copy)["unmatched"], [])
            masks = self.masks("coco-rle")
            self.assertGreaterEqual(min(iou(masks["disc"], DISC), iou(masks["ring"], RING)), wanted)

    def test_a_turned_photograph_goes_in_upright(self):
        (self.folder / "in").mkdir()
        exif = Image.Exif()
        exif[0x0112] = 6
        Image.fromarray(PIXELS).save(self.folder / "in/turned.jpg", exif=exif, quality=95)
        self.convert(shutil.make_archive(str(self.folder / "in"), "zip", self.folder / "in"))
        with (
            Image.open(self.unpacked("coco") / "images/turned.jpg") as ours,
            Image.open(self.folder / "in/turned.jpg") as source,
        ):
            upright = np.array(ImageOps.exif_transpose(source), int)
            for read in (ours, ImageOps.exif_transpose(ours)):
                self.assertLess(abs(np.array(read) - upright).mean(), 2)
