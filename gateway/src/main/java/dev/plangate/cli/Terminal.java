package dev.plangate.cli;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the person at standard input. */
final class Terminal implements Watcher.Keyboard {
    private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    private final PrintWriter out;

    Terminal(PrintWriter out) {
        this.out = out;
    }

    /** Whether input and output are both a terminal. Some versions of Java give a console even for a pipe. */
    static boolean isPresent() {
        return Optional.ofNullable(System.console()).filter(Terminal::isReal).isPresent();
    }

    private static boolean isReal(Console console) {
        try {
            return (boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }

    @Override
    public @Nullable String ask(String prompt) {
        try {
            // A line that was entered before the question must not answer it.
            while (in.ready()) {
                if (in.read() < 0) {
                    return null;
                }
            }
            out.append(prompt).flush();
            return in.readLine();
        } catch (IOException closed) {
            return null;
        }
    }
}
