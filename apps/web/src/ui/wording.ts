// Rewords the core's texts for the page, where a parameter is known by its control's label and not by its key.

import type { Tables } from "volery/internal/tables";

const KEY = /\b([a-z_]+(?:\.[a-z_#\d]+)+|dimensions(?==))(?:=(\w+))?/g;

export function nameControls(text: string, tables: Tables): string {
  return text.replace(KEY, (whole, key: string, value?: string) => {
    const label = tables.find(key.replace("#", "0"))?.label;
    if (!label) return whole;
    return value ? `“${label}” to ${value === "true" ? "on" : value}` : `“${label}”`;
  });
}

/** `message` is that of `volery_scene_check_effect`. */
export function explainNoEffect(message: string, tables: Tables): string {
  const reason = message
    .replace(/^\S+ has no effect/, "No effect")
    .replace(/; use species\.0\..*/, "; see Species");
  return `${nameControls(reason, tables)}.`;
}
