package dev.fanfare.integration;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.fanfare.integration.SourceTree.TypeDeclaration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Enforces the dependency rules between modules and packages, and unique class names. */
class ArchitectureTest {
  private static final Set<String> MAIN_CLASS_NAMES =
      SourceTree.listFiles("main").stream().map(SourceTree::getClassName).collect(toSet());

  /** Selected by source file, because the class path also has the test classes of other modules. */
  private static final JavaClasses MAIN_CLASSES =
      new ClassFileImporter()
          .importPackages("dev.fanfare")
          .that(
              describe(
                  "are in src/main",
                  type -> MAIN_CLASS_NAMES.contains(type.getName().replaceAll("\\$.*", ""))));

  @Test
  void rulesCoverEveryMainClass() {
    assertThat(MAIN_CLASS_NAMES)
        .as("classes in src/main; add a new module to the dependencies of integration-tests")
        .filteredOn(name -> !name.endsWith(".package-info"))
        .isNotEmpty()
        .allMatch(MAIN_CLASSES::contain);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "events,    ''",
    "redis,     ''",
    "log,       events",
    "embedded,  events",
    "producer,  events log",
    "client,    events",
    "toolkit,   events redis",
    "store,     events redis",
    "features,  events redis store",
    "query,     events redis store features",
    "processor, events redis store features log",
    "gateway,   events redis store features log producer query toolkit",
    "cli,       events redis store features log producer query toolkit gateway processor embedded",
    "testkit,   events embedded",
    "junit,     events redis store log producer client gateway processor embedded",
  })
  void moduleDependsOnlyOnAllowedModules(String module, String allowedModules) {
    assertNoDependency(
        inPackages(module),
        resideInAPackage("dev.fanfare..").and(not(inPackages(module + " " + allowedModules))));
  }

  @Test
  void clientUsesNoKafkaRedisOrServerLibrary() {
    assertNoDependency(
        inPackages("client events"),
        not(
            resideInAnyPackage(
                "dev.fanfare..",
                "java..",
                "com.fasterxml.jackson..",
                "org.apache.commons.codec..",
                "org.jspecify..")));
  }

  @Test
  void featuresUseNeitherKafkaNorVertx() {
    assertNoDependency(
        inPackages("features"), resideInAnyPackage("org.apache.kafka..", "io.vertx.."));
  }

  @Test
  void rulesAccessStateOnlyThroughRuleContext() {
    assertNoDependency(
        resideInAnyPackage("dev.fanfare.features.*.rules..", "dev.fanfare.features.api.."),
        resideInAPackage("io.lettuce..").or(inPackages("log redis store.write")));
  }

  @Test
  void processorDependsOnNoSpecificFeature() {
    assertNoDependency(
        inPackages("processor"),
        inPackages("features")
            .and(not(resideInAnyPackage("dev.fanfare.features", "dev.fanfare.features.api.."))));
  }

  /** Rebuilding and verifying need the tables, the write path or Redis commands. */
  @Test
  void cliContainsNoRepairLogic() {
    assertNoDependency(
        inPackages("cli"),
        inPackages("store.schema store.write features.api features.*.rules")
            .or(resideInAnyPackage("io.lettuce.core.api..", "io.lettuce.core.cluster..")));
  }

  @Test
  void packagesAreFreeOfCycles() {
    slices().matching("dev.fanfare.(**)").should().beFreeOfCycles().check(MAIN_CLASSES);
  }

  @Test
  void simpleClassNamesAreUniqueAcrossAllSources() throws IOException {
    List<Path> files = new ArrayList<>(SourceTree.listFiles("main"));
    files.addAll(SourceTree.listFiles("test"));
    Map<String, List<String>> filesByName =
        SourceTree.parseTypeDeclarations(files).stream()
            .collect(
                groupingBy(TypeDeclaration::simpleName, mapping(TypeDeclaration::file, toList())));

    assertThat(filesByName).containsKeys("Main", "ArchitectureTest", "TypeDeclaration");
    assertThat(filesByName.entrySet())
        .as("simple names that are declared more than once")
        .filteredOn(entry -> entry.getValue().size() > 1)
        .isEmpty();
  }

  private static void assertNoDependency(
      DescribedPredicate<JavaClass> origins, DescribedPredicate<JavaClass> targets) {
    noClasses().that(origins).should().dependOnClassesThat(targets).check(MAIN_CLASSES);
  }

  /** Matches classes in or below the space-separated packages, relative to {@code dev.fanfare}. */
  private static DescribedPredicate<JavaClass> inPackages(String packages) {
    return resideInAnyPackage(
        Stream.of(packages.split(" "))
            .map(name -> "dev.fanfare." + name + "..")
            .toArray(String[]::new));
  }
}
