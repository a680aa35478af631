import { defineConfig } from '@playwright/test';
import which from 'which';

function executable(setting, names) {
  const path = process.env[setting] ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!path) throw new Error(`The browser tests need ${names[0]} on the PATH, or ${setting}.`);
  return path;
}

export default defineConfig({
  testMatch: '*.e2e.ts',
  outputDir: '../../test-results',
  reporter: 'list',
  forbidOnly: !!process.env.CI,
  // Each worker has a Muster and a browser of its own, which already take two cores.
  workers: 1,
  // These only bound a test that has failed. None waits for time to pass.
  timeout: 300_000,
  expect: { timeout: 60_000 },
  projects: [
    {
      name: 'chromium',
      use: {
        launchOptions: {
          executablePath: executable('CHROMIUM_PATH', ['chromium', 'chromium-browser', 'google-chrome']),
          // Playwright's own flags already stop the rest of Chromium's background traffic.
          args: ['--disable-quic', '--disable-gpu'],
        },
      },
    },
    {
      name: 'firefox',
      testMatch: 'roles.e2e.ts',
      use: {
        browserName: 'firefox',
        // This channel drives an ordinary Firefox over WebDriver BiDi, where the default needs Playwright's own build.
        // Playwright 1.65 and later send it a command that Firefox ESR 153 lacks, so package.json holds 1.64.
        channel: 'moz-firefox',
        launchOptions: { executablePath: executable('FIREFOX_PATH', ['firefox', 'firefox-esr']) },
      },
    },
  ],
  use: {
    actionTimeout: 60_000,
    viewport: { width: 1440, height: 900 },
    locale: 'en-US',
    timezoneId: 'Europe/Helsinki',
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
});
