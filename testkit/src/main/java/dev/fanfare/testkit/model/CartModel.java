package dev.fanfare.testkit.model;

import dev.fanfare.events.Code;
import dev.fanfare.events.Refusal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Cart lines by user. Changes apply in log order. */
final class CartModel {
  private static final int MAX_LINES = 1_000;
  private static final BigInteger MAX_QUANTITY = BigInteger.TEN.pow(9);

  private final Map<String, Map<String, Long>> carts = new HashMap<>();

  private final Map<String, Long> updateTimes = new HashMap<>();

  void recordUpdate(String user, long time) {
    updateTimes.merge(user, time, Math::max);
  }

  /** Returns the latest time among the accepted events of each cart. */
  Map<String, Long> getUpdateTimes() {
    return updateTimes;
  }

  void add(String user, String item, long quantity) {
    long currentQuantity = getLines(user).getOrDefault(item, 0L);
    set(user, item, BigInteger.valueOf(currentQuantity).add(BigInteger.valueOf(quantity)));
  }

  void set(String user, String item, long quantity) {
    set(user, item, BigInteger.valueOf(quantity));
  }

  private void set(String user, String item, BigInteger quantity) {
    Map<String, Long> cart =
        carts.computeIfAbsent(user, name -> new TreeMap<>(Comparators.UTF8_ORDER));
    if (quantity.signum() <= 0) {
      cart.remove(item);
    } else if (quantity.compareTo(MAX_QUANTITY) > 0
        || (cart.size() == MAX_LINES && !cart.containsKey(item))) {
      throw new Refusal(Code.OUT_OF_RANGE, item);
    } else {
      cart.put(item, quantity.longValue());
    }
  }

  void clear(String user) {
    carts.put(user, new TreeMap<>(Comparators.UTF8_ORDER));
  }

  Map<String, Long> getLines(String user) {
    return carts.getOrDefault(user, Map.of());
  }

  Set<String> getUsers() {
    return carts.keySet();
  }
}
