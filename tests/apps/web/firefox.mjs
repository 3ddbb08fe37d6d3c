// Drives the system's Firefox over WebDriver BiDi, and fails a test on any error.
//
// FIREFOX names the browser if it is not /usr/bin/firefox-esr.

import assert from "node:assert/strict";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { scratch } from "./page.mjs";

export const TIMEOUT_MS = 180_000;

/** The browser reports nothing, fetches nothing, and resolves no host's name. */
const OFFLINE = {
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.region.network.url": "",
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "toolkit.telemetry.enabled": false,
};

/** The body gets a page that asks for reduced motion, and the folder of downloads. */
export async function withFirefox(body) {
  const folder = mkdtempSync(join(scratch, "firefox-"));
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    timeout: TIMEOUT_MS,
    defaultViewport: { width: 900, height: 700 },
    extraPrefsFirefox: {
      ...OFFLINE,
      "browser.download.alwaysOpenPanel": false,
      "browser.download.dir": folder,
      "browser.download.folderList": 2,
      "ui.prefersReducedMotion": 1, // so that the page arrives paused
    },
  });
  try {
    const page = await browser.newPage();
    const errors = [];
    page.setDefaultTimeout(TIMEOUT_MS);
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await body(page, folder).catch((error) => {
      console.error(errors.join("\n"));
      throw error;
    });
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
}
