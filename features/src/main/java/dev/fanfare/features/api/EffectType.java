package dev.fanfare.features.api;

import dev.fanfare.store.schema.Codec;

/**
 * A registered type of {@link Effect}.
 *
 * @param name identifies the type in error messages
 * @param tag identifies the type in the relay topic; derived from {@code name}
 * @param depth 1 if rules send it, and otherwise greater than the depth of every effect that sends
 *     it
 */
public record EffectType(String name, short tag, Codec<Effect> codec, int depth) {
  static <E extends Effect> EffectType of(String name, Class<E> effectClass, int depth) {
    Codec<Effect> codec = Codec.binary(effectClass).map(effectClass::cast, effect -> effect);
    return new EffectType(name, (short) name.hashCode(), codec, depth);
  }
}
