package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;

/** {@link Upstream} on standard input and output. Its one argument is its mark. */
public final class StdioUpstream {
    private StdioUpstream() {}

    public static void main(String[] arguments) throws IOException {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
                OutputStream out = new FileOutputStream(FileDescriptor.out)) {
            for (String message = in.readLine(); message != null; message = in.readLine()) {
                String answer = Upstream.answer(arguments[0], "", message);
                if (!answer.isEmpty()) {
                    out.write((answer.replace("\n", "") + "\n").getBytes(UTF_8));
                }
            }
        }
    }
}
