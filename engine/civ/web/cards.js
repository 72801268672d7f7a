// What the parts of CIV's table share. A card is its domain's index, or null when face down.
"use strict";

Hegemon.civCards = ({ domains }) => {
  const { icon } = Hegemon.dom;
  const title = (domain) => domains[domain][0].toUpperCase() + domains[domain].slice(1);
  return {
    title,
    card: (domain, attributes = {}) =>
      icon(`card-${domains[domain] ?? "back"}`, { class: "playing-card", ...attributes }),
    /** Six counts as single cards. */
    unpile: (counts) => counts.flatMap((count, domain) => Array(count).fill(domain)),
    total: (counts) => counts.reduce((sum, count) => sum + count, 0),
  };
};
