package dev.fanfare.store.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.fanfare.events.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Function;

/**
 * Encodes and decodes a table's values.
 *
 * @param describer renders stored bytes for people, such as in a report of {@code verify}
 */
public record Codec<V>(
    Function<V, byte[]> encoder, Function<byte[], V> decoder, Function<byte[], String> describer) {
  private static final CBORMapper CBOR =
      CBORMapper.builder()
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
          .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)
          .build();

  public static final Codec<String> TEXT =
      new Codec<>(text -> text.getBytes(UTF_8), Codec::decodeUtf8, Codec::decodeUtf8);

  public static final Codec<Long> LONG = TEXT.map(String::valueOf, Long::valueOf);

  /** A sorted set score: an integer of magnitude below 2^53, which Redis may format as a double. */
  public static final Codec<Long> SCORE =
      TEXT.map(String::valueOf, text -> (long) Double.parseDouble(text));

  /** An integer in the fewest big-endian two's complement bytes. */
  public static final Codec<Long> COMPACT_LONG =
      new Codec<>(
          Codec::encodeCompactLong,
          bytes -> new BigInteger(bytes).longValue(),
          HexFormat.of()::formatHex);

  public static <V> Codec<V> json(Class<V> type) {
    return new Codec<>(Json::write, bytes -> Json.read(bytes, type), Codec::decodeUtf8);
  }

  /**
   * Returns a CBOR codec, for values that are numerous or often written. Annotate {@code type} with
   * {@code @JsonFormat(shape = ARRAY)} to omit its field names.
   */
  public static <V> Codec<V> binary(Class<V> type) {
    ObjectWriter writer = CBOR.writerFor(type);
    ObjectReader reader = CBOR.readerFor(type);
    return new Codec<>(
        value -> encodeCbor(writer, value),
        bytes -> decodeCbor(reader, bytes),
        bytes -> Codec.<JsonNode>decodeCbor(CBOR.readerFor(JsonNode.class), bytes).toString());
  }

  public <W> Codec<W> map(Function<W, V> toStored, Function<V, W> fromStored) {
    return new Codec<>(encoder.compose(toStored), decoder.andThen(fromStored), describer);
  }

  public byte[] encode(V value) {
    return encoder.apply(value);
  }

  public V decode(byte[] bytes) {
    return decoder.apply(bytes);
  }

  /**
   * Renders {@code bytes} as text. Bytes that are not the encoding of a value are shown in
   * hexadecimal.
   */
  public String describe(byte[] bytes) {
    String hex = "0x" + HexFormat.of().formatHex(bytes);
    try {
      return Arrays.equals(encode(decode(bytes)), bytes) ? describer.apply(bytes) : hex;
    } catch (RuntimeException undecodable) {
      return hex;
    }
  }

  private static String decodeUtf8(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  private static byte[] encodeCompactLong(long value) {
    byte[] bytes =
        new byte[(Long.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63))) / Byte.SIZE + 1];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (value >> (Byte.SIZE * (bytes.length - 1 - i)));
    }
    return bytes;
  }

  private static <V> byte[] encodeCbor(ObjectWriter writer, V value) {
    try {
      return writer.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // The reader is bound to V.
  private static <V> V decodeCbor(ObjectReader reader, byte[] bytes) {
    try {
      return reader.readValue(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
