package dev.fanfare.features.links;

import dev.fanfare.store.schema.Codec;
import dev.fanfare.store.schema.CounterTable;
import dev.fanfare.store.schema.Table;
import java.util.Arrays;
import java.util.Base64;
import org.apache.commons.codec.digest.DigestUtils;

/** The Redis key families of short links. */
public final class LinkSchema {
  /** A URL and its reference count: {@code posts} is the number of live posts that contain it. */
  public record ShortLink(String url, long posts) {}

  /** Per shard: maps each code that a live post references to its link. */
  public static final Table<ShortLink> BY_CODE = Table.hash("links", Codec.json(ShortLink.class));

  /**
   * Per code: the authors of the live posts that contain it, scored by their number of such posts.
   */
  public static final CounterTable AUTHORS = new CounterTable("link-authors");

  /**
   * Returns the code of {@code url}: the first 64 bits of its SHA-256, which makes it infeasible to
   * construct another URL with a given code.
   */
  public static String computeCode(String url) {
    byte[] digestPrefix = Arrays.copyOf(DigestUtils.sha256(url), Long.BYTES);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(digestPrefix);
  }

  private LinkSchema() {}
}
