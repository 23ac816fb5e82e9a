package dev.fanfare.features.boards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Settings;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserSketchTest {
  private static final long TOPIC_HASH = UserSketchCodec.hashTopic("t");

  /** Appends {@code tokens} in random blocks between another topic's, with random trims. */
  private static byte[] appendInBlocks(List<Integer> tokens, Random random) {
    Collections.shuffle(tokens, random);
    byte[] content = {};
    for (int start = 0; start < tokens.size(); ) {
      int end = Math.min(tokens.size(), start + 1 + random.nextInt(6000));
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.writeBytes(content);
      out.writeBytes(
          UserSketchCodec.encodeBlock(TOPIC_HASH, new IntArrayList(tokens.subList(start, end))));
      out.writeBytes(
          UserSketchCodec.encodeBlock(
              UserSketchCodec.hashTopic("other"),
              IntArrayList.of(UserSketchCodec.computeToken("other"))));
      content = out.toByteArray();
      if (random.nextBoolean()) {
        content =
            UserSketchCodec.TRIM_POLICY.trimContent(content, Settings.DEFAULTS).orElse(content);
      }
      start = end;
    }
    return content;
  }

  private static long estimateUserCount(byte[] content) {
    UserSketch sketch = new UserSketch();
    UserSketchCodec.mergeBlocks(content, TOPIC_HASH, sketch);
    return sketch.estimateUserCount();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 815, 4096, 4097, 4100, 30_000})
  void resultIsIndependentOfOrderDuplicatesAndTrims(int userCount) {
    List<Integer> tokens = new ArrayList<>();
    IntStream.range(0, userCount).forEach(i -> tokens.add(UserSketchCodec.computeToken("u" + i)));
    byte[] once = appendInBlocks(tokens, new Random(1));
    tokens.addAll(List.copyOf(tokens));
    byte[] twice = appendInBlocks(tokens, new Random(2));

    assertThat(UserSketchCodec.TRIM_POLICY.toCanonicalForm(twice))
        .isEqualTo(UserSketchCodec.TRIM_POLICY.toCanonicalForm(once));
    assertThat(estimateUserCount(twice))
        .isEqualTo(estimateUserCount(once))
        .isBetween(userCount - userCount / 50L, userCount + userCount / 50L);
  }

  @Test
  void standardErrorIsBelowOnePercent() {
    int trialCount = 20;
    int userCount = 100_000;
    double squaredErrorSum = 0;
    for (int trial = 0; trial < trialCount; trial++) {
      UserSketch sketch = new UserSketch();
      for (int i = 0; i < userCount; i++) {
        sketch.addToken(UserSketchCodec.computeToken(Integer.toString(trial * userCount + i)));
      }
      squaredErrorSum += Math.pow((double) sketch.estimateUserCount() / userCount - 1, 2);
    }
    assertThat(Math.sqrt(squaredErrorSum / trialCount)).isLessThan(0.01);
  }
}
