"""Programs that share no code with ours open every export and agree with the label map.

Run `python -m unittest discover tests/readers` after `cargo build`. CMMH names another binary.
"""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import shapely
from numpy.testing import assert_array_equal
from PIL import Image
from pycocotools import mask as rle
from pycocotools.coco import COCO

ROOT = Path(__file__).resolve().parents[2]
CMMH = os.environ.get("CMMH", ROOT / "target/debug/cmmh")
FORMATS = "labels,npy,mean,outlines,svg,geojson,coco,coco-rle,csv,mask,cutout"
CLICKS = [(20, 30), (90, 60)]


class Exports:
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.picture = cls.make_picture()
        Image.fromarray(cls.picture).save(cls.folder / "in.png")
        clicks = [f"--select={x},{y}" for x, y in CLICKS]
        command = [CMMH, "segment", "in.png", "--out=out", f"--format={FORMATS}", "--edge=hard"]
        subprocess.run([*command, *clicks, *cls.options], cwd=cls.folder, check=True)
        cls.labels = np.load(cls.file("labels.npy"))
        cls.numbers = list(range(1, cls.labels.max() + 1))

    @classmethod
    def file(cls, suffix):
        return cls.folder / "out" / f"in.{suffix}"

    def pixels(self, suffix):
        with Image.open(self.file(suffix)) as image:
            return np.array(image)

    def test_numpy_and_pillow_read_the_same_labels(self):
        self.assertEqual(self.labels.dtype, np.uint32)
        self.assertGreater(len(self.numbers), 3)
        assert_array_equal(self.labels == 0, self.picture[..., 3] == 0)
        self.assertEqual(self.pixels("labels.png").dtype, np.uint16)
        assert_array_equal(self.pixels("labels.png"), self.labels)

    def test_the_mean_picture_has_each_segments_mean(self):
        mean = self.pixels("mean.png")
        for label in self.numbers:
            inside = self.labels == label
            self.assertLessEqual(abs(mean[inside] - self.picture[inside].mean(0)).max(), 0.5)

    def test_the_outline_picture_changes_only_pixels_on_borders(self):
        padded = np.pad(self.labels, ((0, 1), (0, 1)), mode="edge")
        border = (self.labels != padded[1:, :-1]) | (self.labels != padded[:-1, 1:])
        channels = 3 if (self.picture[..., 3] == 255).all() else 4
        changed = self.pixels("outlines.png") != self.picture[..., :channels]
        assert_array_equal(changed.any(2), border)

    def test_mask_and_cutout_show_the_selected_segments(self):
        selected = np.isin(self.labels, [self.labels[y, x] for x, y in CLICKS]) & (self.labels > 0)
        assert_array_equal(self.pixels("mask.png"), selected * 255)
        cutout = self.pixels("cutout.png")
        assert_array_equal(cutout[..., 3] >= 128, selected)
        visible = cutout[..., 3] > 0
        assert_array_equal(cutout[visible, :3], self.picture[visible, :3])
        self.assertFalse(cutout[~visible].any())

    def test_geojson_polygons_are_valid_and_tile_the_picture(self):
        features = json.loads(self.file("outlines.geojson").read_text())["features"]
        self.assertEqual([feature["properties"]["label"] for feature in features], self.numbers)
        polygons = [shapely.geometry.shape(feature["geometry"]) for feature in features]
        for label, polygon in zip(self.numbers, polygons, strict=True):
            self.assertTrue(polygon.is_valid, shapely.is_valid_reason(polygon))
            self.assertTrue(polygon.exterior.is_ccw)
            y, x = np.nonzero(self.labels == label)
            self.assertEqual(polygon.area, len(x))
            self.assertTrue(shapely.contains_xy(polygon, x + 0.5, y + 0.5).all())
        self.assertTrue(any(polygon.interiors for polygon in polygons))
        self.assertTrue(shapely.coverage_is_valid(polygons))

    def test_the_svg_has_a_path_for_each_segment(self):
        svg = ElementTree.parse(self.file("outlines.svg")).getroot()
        self.assertEqual(svg.get("viewBox"), "0 0 {1} {0}".format(*self.labels.shape))
        self.assertEqual([path.get("id") for path in svg], [f"segment-{n}" for n in self.numbers])

    def test_pycocotools_decodes_each_segment(self):
        coco = COCO(self.file("rle.coco.json"))
        self.assertEqual(coco.imgs[1]["file_name"], "in.png")
        self.assertEqual(list(coco.anns), self.numbers)
        for label, annotation in coco.anns.items():
            assert_array_equal(coco.annToMask(annotation), self.labels == label)
            theirs = rle.encode(np.asfortranarray(self.labels == label))
            self.assertEqual(annotation["segmentation"]["counts"], theirs["counts"].decode())
            self.assertEqual(annotation["area"], rle.area(theirs))
            self.assertEqual(annotation["bbox"], rle.toBbox(theirs).tolist())

    def test_pycocotools_draws_each_large_polygon_as_the_segment(self):
        coco = COCO(self.file("coco.json"))
        self.assertEqual(list(coco.anns), self.numbers)
        for label, annotation in coco.anns.items():
            drawn, inside = coco.annToMask(annotation) > 0, self.labels == label
            if inside.sum() >= 1000:
                self.assertGreaterEqual((drawn & inside).sum() / (drawn | inside).sum(), 0.98)

    def test_the_table_measures_each_segment(self):
        rows = list(csv.DictReader(self.file("measurements.csv").read_text().splitlines()))
        self.assertEqual([int(row["id"]) for row in rows], self.numbers)
        for row in rows:
            y, x = np.nonzero(self.labels == int(row["id"]))
            wanted = {"area": len(x), "centroid_x": x.mean() + 0.5, "box_y": y.min()}
            for name, value in {**wanted, "mean_intensity": self.picture[y, x, :3].mean()}.items():
                self.assertAlmostEqual(float(row[name]), value, delta=0.006)


class Photograph(Exports, unittest.TestCase):
    options = ("--preset=untrained",)

    @staticmethod
    def make_picture():
        with Image.open(ROOT / "www/app/public/samples/coffee.png") as image:
            return np.array(image.convert("RGBA"))


class NoiseWithHoles(Exports, unittest.TestCase):
    """Full of holes, single pixels and corners that touch."""

    options = ("--preset=felzenszwalb", "--sigma=0", "--k=10", "--min-size=1", "--snap=false")

    @staticmethod
    def make_picture():
        colours = np.array([[200, 40, 40, 255], [40, 40, 200, 255], [0, 0, 0, 0]], np.uint8)
        return colours[np.random.default_rng(1).choice(3, (70, 100), p=[0.6, 0.3, 0.1])]
