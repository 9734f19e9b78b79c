// Figures, written as package report writes them.
import { isTranslated, say } from "./words.js";

/** @param {number} bytes */
export function size(bytes) {
  if (bytes > 0 && bytes < 1024) return say("%d bytes", bytes);
  return bytes < 100 * 2 ** 20 ? `${Math.floor(bytes / 1024)}K` : `${Math.floor(bytes / 2 ** 20)}M`;
}

/** @param {number} n */
export const count = (n) => n.toLocaleString("en-US");

/** @type {(n: number, noun: string) => string} */
export const plural = (n, noun) => (n === 1 && !isTranslated(`%s ${noun}s`) ? `1 ${noun}` : say(`%s ${noun}s`, count(n)));

/** @param {number} nanoseconds */
export function time(nanoseconds) {
  const ms = nanoseconds / 1e6;
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** @param {number[]} numbers */
export const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

/**
 * Returns about n round values from 0 to at most limit.
 * @param {number} limit
 * @param {number} n
 */
export function ticks(limit, n) {
  const power = 10 ** Math.floor(Math.log10(limit / n));
  const step = power * ([1, 2, 5].find((m) => m * power >= limit / n) ?? 10);
  return Array.from({ length: Math.floor(limit / step) + 1 }, (_, i) => Number((i * step).toPrecision(6)));
}

/**
 * Makes a motion start and end gently.
 * @param {number} t
 */
export const eased = (t) => (t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t));
