package dev.fanfare.features.carts.rules;

import dev.fanfare.events.CartAdd;
import dev.fanfare.events.CartClear;
import dev.fanfare.events.CartRemove;
import dev.fanfare.events.CartSet;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.carts.CartSchema;

/** Registers carts. */
public final class CartFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(CartSchema.LINES, CartSchema.UPDATES)
        .addRule(CartAdd.class, CartRule.ADD)
        .addRule(CartSet.class, CartRule.SET)
        .addRule(CartRemove.class, CartRule.REMOVE)
        .addRule(CartClear.class, CartRule.CLEAR);
  }
}
