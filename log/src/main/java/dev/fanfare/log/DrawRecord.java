package dev.fanfare.log;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A published draw, as stored in the draws topic. It names no user, so an erasure does not have to
 * rewrite it. The component names are stored as JSON.
 *
 * @param winnerHashes the 8-byte keyed hash of each winner, in rank order
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared by content.
public record DrawRecord(
    String lottery, String id, String seed, long entrants, byte[] winnerHashes) {
  private static final String HASH_ALGORITHM = "HmacSHA256";

  /**
   * Returns the concatenated hashes of {@code winners}. A null winner gets a hash that no user has.
   */
  public static byte[] hashWinners(String secret, List<@Nullable String> winners) {
    ToLongFunction<String> hasher = createHasher(secret);
    ByteBuffer hashes = ByteBuffer.allocate(winners.size() * Long.BYTES);
    for (String winner : winners) {
      hashes.putLong(winner == null ? 0 : hasher.applyAsLong(winner));
    }
    return hashes.array();
  }

  private static ToLongFunction<String> createHasher(String secret) {
    try {
      Mac mac = Mac.getInstance(HASH_ALGORITHM);
      // The prefix separates these hashes from the seeds, which the same secret derives.
      mac.init(
          new SecretKeySpec(("winner:" + secret).getBytes(StandardCharsets.UTF_8), HASH_ALGORITHM));
      return user -> ByteBuffer.wrap(mac.doFinal(user.getBytes(StandardCharsets.UTF_8))).getLong();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(HASH_ALGORITHM + " is unavailable", e);
    }
  }

  public int countWinners() {
    return winnerHashes.length / Long.BYTES;
  }

  /** Returns a function from a user to the user's index among the winners, or to -1. */
  public ToIntFunction<String> createWinnerIndexer(String secret) {
    Map<Long, Integer> indexesByHash = new HashMap<>();
    ByteBuffer hashes = ByteBuffer.wrap(winnerHashes);
    for (int index = 0; hashes.hasRemaining(); index++) {
      indexesByHash.put(hashes.getLong(), index);
    }
    ToLongFunction<String> hasher = createHasher(secret);
    return user -> indexesByHash.getOrDefault(hasher.applyAsLong(user), -1);
  }
}
