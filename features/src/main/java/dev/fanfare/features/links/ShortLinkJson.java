package dev.fanfare.features.links;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A URL and its short path, as responses represent them. */
public record ShortLinkJson(String url, @JsonProperty("short") String path) {}
