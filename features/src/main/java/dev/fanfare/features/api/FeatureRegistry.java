package dev.fanfare.features.api;

import dev.fanfare.events.Action;
import dev.fanfare.store.schema.KeyFamily;
import dev.fanfare.store.schema.KeySchema;
import dev.fanfare.store.schema.MemberRetention;
import dev.fanfare.store.schema.PackedTable;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the features have registered, and all that the processor knows about them. */
public final class FeatureRegistry {
  private final KeySchema schema = new KeySchema();
  private final IdentityHashMap<Class<?>, Rule<?>> rules = new IdentityHashMap<>();
  private final Int2ObjectMap<EffectType> effectsByTag = new Int2ObjectOpenHashMap<>();
  private final IdentityHashMap<Class<?>, EffectType> effectsByClass = new IdentityHashMap<>();
  private final List<RetentionPolicy> retentionPolicies = new ArrayList<>();
  private final List<ResultCheck> resultChecks = new ArrayList<>();

  public static FeatureRegistry of(List<Feature> features) {
    FeatureRegistry registry = new FeatureRegistry();
    features.forEach(feature -> feature.register(registry));
    return registry;
  }

  private FeatureRegistry() {}

  /** See {@link KeySchema#addDeterministic}. */
  public FeatureRegistry addTables(KeyFamily... families) {
    schema.addDeterministic(families);
    return this;
  }

  /** See {@link KeySchema#addTimingDependent}. */
  public FeatureRegistry addTimingDependentTables(KeyFamily... families) {
    schema.addTimingDependent(families);
    return this;
  }

  /** See {@link KeySchema#addPacked}. */
  public FeatureRegistry addPackedTable(PackedTable<?> table, MemberRetention<?> retention) {
    schema.addPacked(table, retention);
    return this;
  }

  public <A extends Action> FeatureRegistry addRule(Class<A> actionClass, Rule<A> rule) {
    if (rules.put(actionClass, rule) != null) {
      throw new IllegalArgumentException(actionClass.getSimpleName() + " has two rules");
    }
    return this;
  }

  /** Registers an effect. See {@link EffectType} for the parameters. */
  public FeatureRegistry addEffect(String name, Class<? extends Effect> effectClass, int depth) {
    EffectType type = EffectType.of(name, effectClass, depth);
    EffectType previous = effectsByTag.put(type.tag(), type);
    if (previous != null) {
      throw new IllegalArgumentException(
          "the effects %s and %s have the same tag; rename the new one"
              .formatted(previous.name(), name));
    }
    effectsByClass.put(effectClass, type);
    return this;
  }

  public FeatureRegistry addRetentionPolicy(RetentionPolicy policy) {
    retentionPolicies.add(policy);
    return this;
  }

  public FeatureRegistry addResultCheck(ResultCheck check) {
    resultChecks.add(check);
    return this;
  }

  /** Returns the classes of the actions that have a rule. */
  public Set<Class<?>> getActionClasses() {
    return Collections.unmodifiableSet(rules.keySet());
  }

  public KeySchema getSchema() {
    return schema;
  }

  @SuppressWarnings("unchecked") // addRule stores each rule under the class of its action.
  public Rule<Action> getRule(Action action) {
    return (Rule<Action>) getRegistered(rules, action);
  }

  public EffectType getEffectType(Effect effect) {
    return getRegistered(effectsByClass, effect);
  }

  private static <V> V getRegistered(IdentityHashMap<Class<?>, V> valuesByClass, Object instance) {
    V value = valuesByClass.get(instance.getClass());
    if (value == null) {
      throw new IllegalStateException(
          instance.getClass().getSimpleName()
              + " is not registered; add it in its Feature's register method");
    }
    return value;
  }

  public @Nullable EffectType findEffectType(short tag) {
    return effectsByTag.get(tag);
  }

  /** Returns the length of the longest chain of effects that one event can cause. */
  public int getMaxEffectDepth() {
    return effectsByTag.values().stream().mapToInt(EffectType::depth).max().orElse(0);
  }

  public List<RetentionPolicy> getRetentionPolicies() {
    return retentionPolicies;
  }

  public List<ResultCheck> getResultChecks() {
    return resultChecks;
  }
}
