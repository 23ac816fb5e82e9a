package dev.fanfare.testkit.model;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.fanfare.testkit.model.ExpectedResponse.NotFound;
import dev.fanfare.testkit.model.ExpectedResponse.PagedList;
import dev.fanfare.testkit.model.ExpectedResponse.SingleObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Enumerates the requests that cover a model's state, each with its expected response. */
public final class ExpectedResponses {
  private final ReferenceModel model;
  private final Consumer<ExpectedResponse> sink;

  private ExpectedResponses(ReferenceModel model, Consumer<ExpectedResponse> sink) {
    this.model = model;
    this.sink = sink;
  }

  /**
   * Passes the expected responses of each read route except {@code status} to {@code sink}.
   *
   * @param sampleSize the number of posts, users, links and topics whose derived responses, such as
   *     timelines, are included. The lists that reflect every event are always complete.
   * @param seedResolver maps a lottery and the id of a draw without a seed to the seed that Fanfare
   *     published
   */
  public static void generate(
      ReferenceModel model,
      int sampleSize,
      BinaryOperator<String> seedResolver,
      Consumer<ExpectedResponse> sink) {
    NameSampler sampler = new NameSampler(sampleSize);
    PostViews posts = new PostViews(model);
    Set<String> users =
        Stream.of(
                model.follows.getSources().stream(),
                model.follows.getSources().stream()
                    .flatMap(u -> model.follows.getAllTargets(u).stream()),
                model.carts.getUsers().stream(),
                posts.streamReferencedUsers())
            .flatMap(names -> names)
            .collect(toSet());
    new ExpectedPostResponses(model, posts, sink).emitAll(sampler, users);
    new ExpectedReplyResponses(posts, sink).emitAll(sampler, users);
    new ExpectedUserResponses(model, posts, sink).emitAll(sampler, users);
    new ExpectedBoardResponses(model, posts, sink).emitAll(sampler);
    ExpectedResponses responses = new ExpectedResponses(model, sink);
    new ExpectedCartResponses(model, sink).emitAll(users);
    new ExpectedLeaderboardResponses(model, sink).emitAll();
    responses.emitCounters();
    responses.emitLotteries(seedResolver, new NameSampler(8).sample(users, "entrants"));
  }

  private void emitCounters() {
    List<String> names = List.copyOf(model.counters.getAll().keySet());
    sink.accept(PagedList.of(RequestTarget.of("counters"), names, this::toCounterJson));
    for (String name : NameSampler.appendUnknown(names)) {
      sink.accept(new SingleObject(RequestTarget.of("counters", name), toCounterJson(name)));
    }
  }

  private Object toCounterJson(String name) {
    return Map.of("counter", name, "value", model.counters.getValue(name));
  }

  private void emitLotteries(BinaryOperator<String> seedResolver, List<String> sampledUsers) {
    for (String name : model.lotteries.getNames()) {
      List<String> entrants =
          model.lotteries.getEntrants(name).stream().sorted(Comparators.UTF8_ORDER).toList();
      List<LotteryModel.DrawResult> draws =
          model.lotteries.computeDraws(name, draw -> seedResolver.apply(name, draw)).stream()
              .map(draw -> draw.withNullWinners(model.visibility::isErased))
              .toList();
      sink.accept(
          new SingleObject(
              RequestTarget.of("lotteries", name),
              Map.of("lottery", name, "entrants", entrants.size(), "draws", draws)));
      emitDraws(name, entrants.size(), draws);
      for (String user : sampledUsers) {
        sink.accept(
            new SingleObject(
                RequestTarget.of("lotteries", name, "entrants", user),
                Map.of("entered", entrants.contains(user) && !model.visibility.isErased(user))));
      }
      sink.accept(
          ExpectedUserResponses.toUserList(
              RequestTarget.of("lotteries", name, "entrants"),
              entrants.stream().filter(user -> !model.visibility.isHidden(user)).toList()));
    }
    sink.accept(new NotFound(RequestTarget.of("lotteries", NameSampler.UNKNOWN_NAME)));
    sink.accept(new NotFound(RequestTarget.of("lotteries", NameSampler.UNKNOWN_NAME, "entrants")));
  }

  private void emitDraws(String lottery, int entrantCount, List<LotteryModel.DrawResult> draws) {
    sink.accept(
        new PagedList(
            RequestTarget.of("lotteries", lottery, "draws"),
            draws.size(),
            index -> {
              LotteryModel.DrawResult draw = draws.get(draws.size() - 1 - index);
              return Map.of(
                  "id",
                  draw.id(),
                  "seed",
                  draw.seed(),
                  "entrants",
                  draw.entrants(),
                  "winner_count",
                  draw.winners().size());
            },
            Map.of("total", draws.size(), "entrants", entrantCount)));
    for (LotteryModel.DrawResult draw : draws) {
      sink.accept(
          new PagedList(
              RequestTarget.of("lotteries", lottery, "draws", draw.id(), "winners"),
              draw.winners().size(),
              index ->
                  JsonNodeFactory.instance
                      .objectNode()
                      .put("rank", index + 1)
                      .put("user", draw.winners().get(index)),
              Map.of("total", draw.winners().size())));
    }
  }
}
