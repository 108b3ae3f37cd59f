import assert from "node:assert/strict";
import { test } from "node:test";

import { browserFlags, openPackage } from "../support/browser.js";
import { button, caption, openPage, settled } from "../support/page.js";

browserFlags.push("--use-fake-device-for-media-stream");

/** Keeps each stream that the page asks for in `streams`. */
const watchStreams = (page) =>
  page.evaluate(() => {
    const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    globalThis.streams = [];
    navigator.mediaDevices.getUserMedia = async (wanted) =>
      globalThis.streams[globalThis.streams.push(await ask(wanted)) - 1];
  });
const running = (page) => page.evaluate(() => globalThis.streams.map(({ active }) => active));

test("the camera starts when asked, gives a still, and stops when the view is left", async (t) => {
  const page = await openPage(t, { context: { permissions: ["camera"] } });
  await watchStreams(page);
  const start = async () => {
    await button(page, "Use the camera").click();
    await page.locator(".caption", { hasText: /Camera.*segment/s }).waitFor();
  };
  await start();
  await button(page, "Inspect").click();
  await page.getByRole("slider", { name: "Hypothesis", exact: true }).waitFor();
  assert.deepEqual(await running(page), [true]);
  await button(page, "Teach").click();
  await settled(page);
  assert.deepEqual(await running(page), [false]);

  await button(page, "Work").click();
  await start();
  await button(page, "Keep this frame").click();
  await page.waitForURL(/picture=/);
  await settled(page);
  await page.getByRole("button", { name: /^Camera [\d.]+\.png/ }).waitFor();
  assert.deepEqual([await running(page), page.errors], [[false, false], []]);
});

/** It runs in the page, and gives the bytes of a WebM file in which a square moves. */
async function filmed() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 160, height: 120 });
  const [context, recorder] = [canvas.getContext("2d"), new MediaRecorder(canvas.captureStream())];
  recorder.start();
  for (let left = 10; left < 110; left += 4) {
    context.fillStyle = "#ccc";
    context.fillRect(0, 0, 160, 120);
    context.fillStyle = "#c22";
    context.fillRect(left, 40, 40, 40);
    await new Promise((resume) => setTimeout(resume, 40));
  }
  recorder.stop();
  const { data } = await new Promise((done) => (recorder.ondataavailable = done));
  return [...(await data.bytes())];
}

test("a video file plays as the picture, and a damaged one gets a message", async (t) => {
  const page = await openPage(t);
  const buffer = Buffer.from(await page.evaluate(filmed));
  const open = (name, buffer) =>
    page.locator("#open-pictures").setInputFiles({ name, mimeType: "video/webm", buffer });
  await open("cut.webm", buffer.subarray(0, 20));
  await page.getByRole("alert").filter({ hasText: "cannot play the video" }).waitFor();

  await open("square.webm", buffer);
  await page.locator(".caption", { hasText: /square\.webm.*2 segments/s }).waitFor();
  await button(page, "Keep this frame").click();
  await page.getByRole("button", { name: /^square [\d.]+ s\.png/ }).waitFor();
  assert.deepEqual(page.errors, []);
});

test("a refused camera gets a message, and the picture stays", async (t) => {
  const page = await openPage(t, { context: { permissions: [] } });
  await button(page, "Use the camera").click();
  await page.getByRole("alert").filter({ hasText: "The camera could not be used" }).waitFor();
  await settled(page);
  assert.match(await caption(page), /\d+ segments/);
});

test("a stream's segments keep their tracks, and frames that come too fast are dropped", async (t) => {
  const page = await openPackage(t);
  const seen = await page.evaluate(async () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 160, height: 120 });
    const context = canvas.getContext("2d");
    const draw = (left) => {
      context.fillStyle = "#ccc";
      context.fillRect(0, 0, 160, 120);
      context.fillStyle = "#c22";
      context.fillRect(left, 40, 40, 40);
    };
    draw(20);
    const stream = canvas.captureStream();
    const video = await (await cmmh.createSegmenter()).openVideo(stream);
    const square = ({ picture, labels, tracks }) => {
      const left = [...Array(160).keys()].find((x) => picture.data[4 * (60 * 160 + x) + 1] < 100);
      return [left, tracks[labels[60 * 160 + left + 20]]];
    };
    const first = square(await video.next({ preset: "untrained" }));
    for (const left of [22, 24, 26, 28]) {
      draw(left);
      await new Promise((resume) => setTimeout(resume, 300));
    }
    const second = square(await video.next({ preset: "untrained" }));
    stream.getTracks()[0].stop();
    return { first, second, afterTheEnd: await video.next() };
  });
  assert.deepEqual(seen.second, [28, seen.first[1]]);
  assert.equal(seen.afterTheEnd, undefined);
});

test("a viewer follows a camera", async (t) => {
  const page = await openPackage(t, { context: { permissions: ["camera"] } });
  const sizes = await page.evaluate(async () => {
    const viewer = document.body.appendChild(document.createElement("cmmh-viewer"));
    viewer.source = await navigator.mediaDevices.getUserMedia({
      video: { width: 320, height: 240 },
    });
    const sizes = [];
    while (sizes.length < 3) {
      const { detail } = await new Promise((done) =>
        viewer.addEventListener("result", done, { once: true }),
      );
      sizes.push(detail.labels.length);
    }
    return sizes;
  });
  assert.deepEqual([sizes, page.errors], [Array(3).fill(320 * 240), []]);
});
