package dev.fanfare.testkit.workload;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.TextFormat;
import java.math.BigDecimal;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Generates the fields that a post and an edit have in common. */
record PostContentGenerator(
    RandomGenerator random, NameGenerator users, NameGenerator groups, int urlCount) {
  private static final List<String> PHRASES =
      List.of(
          "plain words",
          "\"quoted\" \\ and\ta\nbreak",
          "<i>😀</i>",
          "#Kafka,",
          "#kafka",
          "#Ｒｅｄｉｓ",
          "#snake_case",
          "今天#春节 快乐#大家好",
          "#话题#",
          "bus #42",
          "write to user1@example.com",
          "谢谢@张三，",
          "@jean-luc-",
          "@A @a",
          "@mira.kovac.",
          "@lena@social.example",
          "#sea#sun",
          "#İzmir in C#",
          "`#code @code`",
          "<code>#inner</code>");

  private static final List<String> LINK_TEMPLATES =
      List.of("**%s**", "[#linked](%s)", "<a href=\"%s\">#<b>bread</b></a>");

  /** Generates a random subset of the fields. */
  PostEdit generateFields(String post) {
    return new PostEdit(
        post,
        random.nextInt(2) == 0 ? generateText(1) : null,
        random.nextInt(2) == 0 ? generateText(random.nextInt(4)) : null,
        random.nextInt(5) == 0 ? generateUrl() : null,
        random.nextInt(6) == 0 ? generateNames(users, 3) : null,
        random.nextInt(6) == 0 ? generateData() : null,
        random.nextInt(3) == 0
            ? TextFormat.values()[random.nextInt(TextFormat.values().length)]
            : null,
        random.nextInt(4) == 0 ? generateNames(groups, 4) : null);
  }

  private String generateText(int phraseCount) {
    return String.join(" ", Stream.generate(this::generatePhrase).limit(phraseCount).toList());
  }

  private String generatePhrase() {
    return switch (random.nextInt(10)) {
      case 0 -> "@user" + NameGenerator.nextZipfIndex(random, users.size());
      case 1 -> "#tag" + NameGenerator.nextZipfIndex(random, urlCount);
      case 2 -> random.nextBoolean() ? "(see " + generateUrl() + ")." : "请看" + generateUrl() + "。";
      case 3 -> LINK_TEMPLATES.get(random.nextInt(LINK_TEMPLATES.size())).formatted(generateUrl());
      default -> PHRASES.get(random.nextInt(PHRASES.size()));
    };
  }

  private String generateUrl() {
    int page = NameGenerator.nextZipfIndex(random, urlCount);
    return "https://example.com/" + page + (page % 3 == 0 ? "/@user1?q=%20#top" : "");
  }

  private List<String> generateNames(NameGenerator names, int sizeBound) {
    return Stream.generate(() -> names.nextUniform(random))
        .limit(random.nextInt(sizeBound))
        .toList();
  }

  private ObjectNode generateData() {
    ObjectNode data = JsonNodeFactory.instance.objectNode();
    if (random.nextInt(4) > 0) {
      data.put("big", Long.MAX_VALUE - random.nextInt(9)).put("price", new BigDecimal("0.25"));
      data.putArray("list").add("值").addNull();
    }
    return data;
  }
}
