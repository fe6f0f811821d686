package dev.topple.settings;

import com.google.common.io.MoreFiles;
import dev.topple.rules.DeleteProcessor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds the delete processors in the jars of the plugin folders. */
public final class Plugins {
    private Plugins() {}

    /** In the order of their names, so that every instance runs them alike. */
    public static List<DeleteProcessor> load(List<Path> folders) {
        URL[] jars = folders.stream()
                .flatMap(folder -> jars(folder).stream())
                .map(Plugins::url)
                .toArray(URL[]::new);
        if (jars.length == 0) {
            return List.of();
        }
        try {
            ClassLoader loader = new URLClassLoader(jars, Plugins.class.getClassLoader());
            List<DeleteProcessor> processors = ServiceLoader.load(DeleteProcessor.class, loader).stream()
                    .filter(provider -> provider.type().getClassLoader() == loader)
                    .map(ServiceLoader.Provider::get)
                    .sorted(Comparator.comparing(DeleteProcessor::name))
                    .toList();
            if (processors.isEmpty()) {
                throw new SettingsException("Cannot find a delete processor in the jars of " + folders
                        + ". List its class in META-INF/services/" + DeleteProcessor.class.getName() + ".");
            }
            return processors;
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new SettingsException("Cannot load the plugins of " + folders + ": " + e.getMessage()
                    + (e.getCause() == null ? "" : ": " + e.getCause()));
        }
    }

    private static List<Path> jars(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> MoreFiles.getFileExtension(entry).equals("jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new SettingsException("Cannot read the plugins folder " + folder + ": "
                    + (e instanceof NoSuchFileException ? "no such folder." : e));
        }
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
