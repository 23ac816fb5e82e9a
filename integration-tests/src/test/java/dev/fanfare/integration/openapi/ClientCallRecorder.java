package dev.fanfare.integration.openapi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.sun.net.httpserver.HttpServer;
import dev.fanfare.client.FanfareClient;
import dev.fanfare.client.errors.ErrorResponseException;
import dev.fanfare.client.paging.ItemPage;
import dev.fanfare.client.paging.Pager;
import dev.fanfare.client.posts.PostReads;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Calls every public method of the client with every kind of argument, and records its requests.
 */
final class ClientCallRecorder {
  /** A request, and the type that the client returns for its response. */
  record RecordedCall(String httpMethod, URI uri, JavaType resultType) {}

  private static final Map<Class<?>, Object> SAMPLES_BY_TYPE =
      Map.of(
          String.class,
          "x",
          String[].class,
          new String[] {"x"},
          int.class,
          1,
          Collection.class,
          List.of("x"),
          Instant.class,
          Instant.EPOCH,
          LocalDate.class,
          LocalDate.EPOCH);

  private final List<RecordedCall> calls = new CopyOnWriteArrayList<>();
  private volatile JavaType resultType;

  static List<RecordedCall> recordCalls() throws Exception {
    ClientCallRecorder recorder = new ClientCallRecorder();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          recorder.calls.add(
              new RecordedCall(
                  exchange.getRequestMethod(), exchange.getRequestURI(), recorder.resultType));
          exchange.sendResponseHeaders(501, -1);
          exchange.close();
        });
    server.start();
    try {
      FanfareClient client =
          FanfareClient.create("http://127.0.0.1:" + server.getAddress().getPort());
      for (Method method : listMethods(FanfareClient.class)) {
        if (method.getReturnType().getSimpleName().endsWith("Reads")) {
          Object reads = method.invoke(client);
          recorder.callReads(reads instanceof PostReads posts ? posts.withViewer("x") : reads);
        }
      }
      recorder.callMethod(client, FanfareClient.class.getMethod("getStatus"));
      recorder.callMethod(
          client, FanfareClient.class.getMethod("sendAndWait", List.class), List.of());
      return recorder.calls;
    } finally {
      server.stop(0);
    }
  }

  private static List<Method> listMethods(Class<?> type) {
    return Stream.of(type.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .toList();
  }

  private void callReads(Object reads) throws ReflectiveOperationException {
    for (Method method : listMethods(reads.getClass())) {
      for (Object[] arguments : createArgumentLists(method.getParameterTypes())) {
        callMethod(reads, method, arguments);
      }
    }
  }

  private void callMethod(Object target, Method method, Object... arguments)
      throws ReflectiveOperationException {
    TypeFactory types = TypeFactory.defaultInstance();
    JavaType type = types.constructType(method.getGenericReturnType());
    if (type.hasRawClass(Pager.class)) {
      resultType = type.containedType(1);
      var pager = ((Pager<?, ?>) method.invoke(target, arguments)).withPageSize(1);
      assertThatThrownBy(() -> pager.fetchPage(1)).isInstanceOf(ErrorResponseException.class);
      assertThatThrownBy(() -> pager.fetchPage("x")).isInstanceOf(ErrorResponseException.class);
    } else if (!type.hasRawClass(target.getClass())) {
      resultType =
          type.hasRawClass(List.class)
              ? types.constructParametricType(ItemPage.class, type.getContentType())
              : type.hasRawClass(Optional.class) ? type.containedType(0) : type;
      assertThatThrownBy(() -> method.invoke(target, arguments))
          .isInstanceOf(InvocationTargetException.class)
          .hasCauseInstanceOf(ErrorResponseException.class);
    }
  }

  /** Returns argument lists in which each sample of each of {@code types} occurs at least once. */
  private static List<Object[]> createArgumentLists(Class<?>[] types)
      throws ReflectiveOperationException {
    List<List<?>> samples = new ArrayList<>();
    for (Class<?> type : types) {
      samples.add(createSamples(type));
    }
    return IntStream.range(0, samples.stream().mapToInt(List::size).max().orElse(1))
        .mapToObj(
            index -> samples.stream().map(values -> values.get(index % values.size())).toArray())
        .toList();
  }

  private static List<?> createSamples(Class<?> type) throws ReflectiveOperationException {
    List<Object> samples = new ArrayList<>();
    if (type.isEnum()) {
      Collections.addAll(samples, (Object[]) type.getEnumConstants());
    } else if (type.isSealed()) {
      for (Class<?> subtype : type.getPermittedSubclasses()) {
        samples.addAll(createSamples(subtype));
      }
    } else if (type.isRecord()) {
      Class<?>[] componentTypes =
          Stream.of(type.getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new);
      for (Object[] arguments : createArgumentLists(componentTypes)) {
        samples.add(type.getConstructor(componentTypes).newInstance(arguments));
      }
    } else {
      samples.add(Objects.requireNonNull(SAMPLES_BY_TYPE.get(type), "no sample of " + type));
    }
    return samples;
  }
}
