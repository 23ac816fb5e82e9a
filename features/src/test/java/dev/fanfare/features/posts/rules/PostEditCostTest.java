package dev.fanfare.features.posts.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.ThreadMXBean;
import dev.fanfare.events.EventJson;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Settings;
import dev.fanfare.features.api.RuleContext;
import dev.fanfare.features.api.TimestampedEvent;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts the work of an edit as allocated bytes, which do not depend on the machine's load. */
class PostEditCostTest {
  private static final int EDIT_COUNT = 1000;

  @Test
  void titleEditCostIsIndependentOfTheOtherFields() {
    Post small = new Post("ana", "p").withContent("#t0 @u0 http://a.example/0");
    String content =
        IntStream.range(0, 1000)
            .mapToObj(i -> "#t%d @u%d http://a.example/%d".formatted(i, i, i))
            .collect(joining(" "));
    ObjectNode data = JsonNodeFactory.instance.objectNode();
    IntStream.range(0, 2000).forEach(i -> data.put("k" + i, i));
    Post large = small.withContent(content).withData(data);
    assertThat(EventJson.write(large.event())).hasSizeGreaterThan(55_000);

    measureTitleEdits(small); // Loads classes and links lambdas.
    assertThat(measureTitleEdits(large)).isLessThan(2 * measureTitleEdits(small));
  }

  /** Applies {@code post} and its edits, and returns the bytes that the edits allocated. */
  private static long measureTitleEdits(Post post) {
    List<Object> effects = new ArrayList<>();
    RuleContext context = createSinglePostContext(effects);
    new PostRule().apply(new TimestampedEvent<>(post, null, 0, false, 0), context);
    effects.clear();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long startBytes = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < EDIT_COUNT; i++) {
      PostEdit edit = new PostEdit("p").withTitle("#t0 #title" + i);
      new PostEditRule().apply(new TimestampedEvent<>(edit, null, i, true, i), context);
    }
    long allocatedBytes = threads.getCurrentThreadAllocatedBytes() - startBytes;
    assertThat(effects).hasSize(2 * EDIT_COUNT - 1);
    return allocatedBytes;
  }

  /** Creates a context that holds one value per table, and appends to {@code effects}. */
  private static RuleContext createSinglePostContext(List<Object> effects) {
    Map<Object, Object> valuesByTable = new HashMap<>();
    return (RuleContext)
        Proxy.newProxyInstance(
            RuleContext.class.getClassLoader(),
            new Class<?>[] {RuleContext.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "getSettings" -> Settings.DEFAULTS;
                  case "get" -> valuesByTable.get(arguments[0]);
                  case "getOrDefault" -> valuesByTable.getOrDefault(arguments[0], arguments[3]);
                  case "put" -> valuesByTable.put(arguments[0], arguments[3]);
                  case "send" -> effects.add(arguments[1]);
                  default -> null;
                });
  }
}
