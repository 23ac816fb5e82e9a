package dev.fanfare.client.posts;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A {@code url} and the path of its short link on the server. */
public record LinkView(String url, @JsonProperty("short") String shortPath) {
  /** Returns the code of the link, which is also its topic on the board {@code links}. */
  public String getCode() {
    return shortPath.substring(shortPath.lastIndexOf('/') + 1);
  }
}
