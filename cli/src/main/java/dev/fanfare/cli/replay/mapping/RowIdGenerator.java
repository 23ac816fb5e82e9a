package dev.fanfare.cli.replay.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfare.events.Action;
import dev.fanfare.events.Field;
import dev.fanfare.events.LogFormat;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.function.Function;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/**
 * Generates ids for the rows of one file that have none. An id is a hash of the source name and the
 * row's fields, followed by the number of preceding identical rows. The ids must never change: with
 * a different hash input, replaying an already replayed log would count its rows twice.
 *
 * <p>A type of {@link LogFormat#V1} hashes every V1 field that the row has, even one that the type
 * ignores, and no newer field. A newer type hashes exactly its own fields.
 */
public final class RowIdGenerator implements RowMapper.RowIdSource {
  private static final int HASH_BYTES = 12;
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder();

  /** Sorted by label, so that reordering {@link Field} does not change ids. */
  private static final Field[] HASHED_FIELDS =
      Arrays.stream(Field.values())
          .filter(field -> field != Field.ID && field != Field.TIME)
          .sorted(Comparator.comparing(Field::toString))
          .toArray(Field[]::new);

  private final String source;
  private final int copyIndex;
  private final HashCounter hashCounter;
  private final StringBuilder hashInput = new StringBuilder();
  private final @Nullable Object[] validatedValues = new Object[Field.values().length];

  /**
   * Creates a generator. Rotated files of one log share occurrence counts. A second copy of a file
   * counts from zero, and therefore produces the same ids as the first.
   *
   * @param copyIndex the number of copies of this file that the replay has already read
   */
  public RowIdGenerator(String source, int copyIndex, HashCounter hashCounter) {
    this.source = source;
    this.copyIndex = copyIndex;
    this.hashCounter = hashCounter;
  }

  @Override
  public String generateId(
      Action action, Function<Field, @Nullable String> sourceTexts, @Nullable Instant time) {
    long[] hash = MurmurHash3.hash128x64(buildHashInput(action, sourceTexts, time).getBytes(UTF_8));
    byte[] bytes = ByteBuffer.allocate(HASH_BYTES).putLong(hash[0]).putInt((int) hash[1]).array();
    // The "r" prefix prevents a leading "-", which spreadsheets and shells interpret.
    String id = "r" + BASE64.encodeToString(bytes);
    int previousCount = hashCounter.getAndIncrement(hash[0] + copyIndex);
    return previousCount == 0 ? id : id + "." + previousCount;
  }

  private String buildHashInput(
      Action action, Function<Field, @Nullable String> sourceTexts, @Nullable Instant time) {
    Arrays.fill(validatedValues, null);
    action.fields((field, value) -> validatedValues[field.ordinal()] = value);
    validatedValues[Field.TYPE.ordinal()] = action.type();
    hashInput.setLength(0);
    appendField("source", source);
    boolean isV1Type = action.type().getFirstFormat() == LogFormat.V1;
    for (Field field : HASHED_FIELDS) {
      Object value = isV1Type ? getV1Value(field, sourceTexts) : validatedValues[field.ordinal()];
      if (value != null) {
        appendField(field.toString(), value.toString());
      }
    }
    if (time != null) {
      hashInput.append('@').append(time.toEpochMilli());
    }
    return hashInput.toString();
  }

  /**
   * Returns the hashed value of {@code field} in a V1 type, or null if it is not hashed. Text is
   * hashed as written, null markers included. Other values are hashed after validation, so that 1.0
   * and 1 produce the same id.
   */
  private @Nullable Object getV1Value(Field field, Function<Field, @Nullable String> sourceTexts) {
    String text = field.getFirstFormat() == LogFormat.V1 ? sourceTexts.apply(field) : null;
    Object value = validatedValues[field.ordinal()];
    return text == null || value == null || value instanceof String ? text : value;
  }

  private void appendField(String label, String value) {
    hashInput.append(label).append('=').append(value.length()).append(':').append(value);
  }
}
