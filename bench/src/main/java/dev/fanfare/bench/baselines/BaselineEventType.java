package dev.fanfare.bench.baselines;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The event types that the baselines apply. */
public enum BaselineEventType {
  CLICK("click"),
  COUNT("count"),
  SCORE("score"),
  VOTE("vote"),
  LIKE("like"),
  UNLIKE("unlike"),
  POST("post"),
  POST_EDIT("post.edit"),
  POST_DELETE("post.delete"),
  FOLLOW("follow"),
  UNFOLLOW("unfollow"),
  CART_ADD("cart.add"),
  CART_SET("cart.set"),
  CART_REMOVE("cart.remove"),
  CART_CLEAR("cart.clear"),
  LOTTERY_ENTER("lottery.enter"),
  LOTTERY_DRAW("lottery.draw");

  private static final Map<String, BaselineEventType> TYPES_BY_JSON_NAME =
      Arrays.stream(values()).collect(Collectors.toMap(type -> type.jsonName, type -> type));

  final String jsonName;

  BaselineEventType(String jsonName) {
    this.jsonName = jsonName;
  }

  static BaselineEventType fromJsonName(String jsonName) {
    return Objects.requireNonNull(TYPES_BY_JSON_NAME.get(jsonName), jsonName);
  }
}
