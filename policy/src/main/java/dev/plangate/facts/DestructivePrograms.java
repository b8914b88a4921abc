package dev.plangate.facts;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The programs that remove or overwrite things for good, and the arguments with which they do. */
final class DestructivePrograms {
    private static final Set<String> ALWAYS = words("rm rmdir unlink shred srm mkfs mke2fs mkswap wipefs blkdiscard"
            + " truncate userdel groupdel deluser delgroup dropdb dropuser lvremove vgremove pvremove rimraf"
            + " del erase rd remove-item clear-content format-volume clear-disk");
    private static final Set<String> PARTITIONERS = words("fdisk sfdisk sgdisk gdisk parted");
    private static final Set<String> WITH_SUBCOMMANDS = words("kubectl oc helm docker podman nerdctl docker-compose"
            + " terraform tofu terragrunt pulumi cdk aws gcloud gsutil bq az gh glab doctl fly flyctl heroku vercel"
            + " eksctl kind minikube vagrant virsh zfs zpool rclone mc s3cmd redis-cli etcdctl vault mysqladmin"
            + " npm apt apt-get dnf yum");
    private static final Set<String> WITH_OWN_RULE = words("git dd find rsync crontab curl http");
    private static final Set<String> REMOVING = words("delete del rm rmi rb remove destroy prune purge uninstall"
            + " terminate drop flushall flushdb unpublish undefine autoremove");
    private static final Set<String> KEEPING =
            words("get list ls describe logs log show view create apply edit exec run"
                    + " build plan help explain search install set comment can-i");

    private DestructivePrograms() {}

    static Set<String> words(String spaced) {
        return Set.of(spaced.split(" ", -1));
    }

    /** Whether it has a destructive form at all. */
    static boolean knows(String program) {
        return ALWAYS.contains(program)
                || program.startsWith("mkfs.")
                || PARTITIONERS.contains(program)
                || WITH_SUBCOMMANDS.contains(program)
                || WITH_OWN_RULE.contains(program);
    }

    /** The form that this is, such as "git push --force"; null for any other. */
    static @Nullable String formOf(String program, List<String> arguments) {
        if (arguments.size() == 1 && Set.of("--help", "--version").contains(arguments.get(0))) {
            return null;
        }
        if (ALWAYS.contains(program) || program.startsWith("mkfs.")) {
            return program.startsWith("mkfs.") ? "mkfs" : program;
        }
        if (PARTITIONERS.contains(program)) {
            return has(arguments, "--list", 'l') ? null : program;
        }
        if (WITH_SUBCOMMANDS.contains(program)) {
            return subcommand(program, arguments);
        }
        return switch (program) {
            case "git" -> git(arguments);
            case "dd" -> arguments.stream().anyMatch(DestructivePrograms::isOutputFile) ? "dd of=" : null;
            case "find" -> arguments.contains("-delete") ? "find -delete" : null;
            case "rsync" ->
                arguments.stream().anyMatch(word -> word.startsWith("--del") || word.startsWith("--remove-source"))
                        ? "rsync --delete"
                        : null;
            case "crontab" -> has(arguments, "--remove", 'r') ? "crontab -r" : null;
            case "curl", "http" ->
                arguments.stream()
                                .anyMatch(word -> Set.of("DELETE", "-XDELETE", "--request=DELETE")
                                        .contains(word))
                        ? program + " DELETE"
                        : null;
            default -> null;
        };
    }

    private static boolean isOutputFile(String word) {
        return word.startsWith("of=") && !word.equals("of=/dev/null") && !word.equals("of=/dev/stdout");
    }

    /** The first word that either removes or keeps decides, since options and their values may come before it. */
    private static @Nullable String subcommand(String program, List<String> arguments) {
        if (arguments.contains("-destroy") && arguments.contains("apply")) {
            return program + " apply -destroy";
        }
        if (arguments.contains("down") && has(arguments, "--volumes", 'v')) {
            return program + " down --volumes";
        }
        if (arguments.contains("--delete") || arguments.contains("--prune")) {
            return program + (arguments.contains("--delete") ? " --delete" : " --prune");
        }
        for (int i = 0; i < arguments.size(); i++) {
            String word = arguments.get(i).toLowerCase(Locale.ROOT);
            String verb = program.equals("aws")
                    ? word.substring(word.startsWith("batch-") ? "batch-".length() : 0)
                            .split("-", 2)[0]
                    : word;
            if (REMOVING.contains(verb)) {
                return program + " " + verb;
            }
            // "gcloud run" and "aws logs" are products, and an option's value is no verb.
            boolean mayBeVerb = i == 0
                    ? !Set.of("gcloud", "aws", "az", "gh").contains(program)
                    : !arguments.get(i - 1).startsWith("-");
            if (mayBeVerb && KEEPING.contains(verb)) {
                return null;
            }
        }
        return null;
    }

    private static @Nullable String git(List<String> arguments) {
        int at = 0;
        while (at < arguments.size() && arguments.get(at).startsWith("-")) {
            at += Set.of("-C", "-c", "--git-dir", "--work-tree", "--namespace").contains(arguments.get(at)) ? 2 : 1;
        }
        if (at >= arguments.size()) {
            return null;
        }
        String verb = arguments.get(at);
        List<String> rest = arguments.subList(at + 1, arguments.size());
        boolean destroys = switch (verb) {
            case "push" ->
                has(rest, "--force", 'f')
                        || has(rest, "--delete", 'd')
                        || rest.stream().anyMatch(DestructivePrograms::rewritesRemote);
            case "reset" -> has(rest, "--hard", ' ');
            case "clean" -> !has(rest, "--dry-run", 'n') || has(rest, "--force", 'f');
            case "branch", "tag" -> has(rest, "--delete", 'd') || has(rest, "--delete", 'D');
            case "checkout", "switch" ->
                has(rest, "--force", 'f')
                        || rest.contains("--discard-changes")
                        || rest.contains("--")
                        || rest.contains(".");
            case "restore" -> !has(rest, "--staged", 'S') || has(rest, "--worktree", 'W');
            case "rm" -> !rest.contains("--cached");
            case "stash", "reflog", "worktree", "remote" ->
                !rest.isEmpty()
                        && Set.of("drop", "clear", "expire", "delete", "remove", "rm")
                                .contains(rest.get(0));
            case "update-ref" -> rest.contains("-d");
            case "filter-branch", "filter-repo", "prune" -> true;
            default -> false;
        };
        return !destroys
                ? null
                : "git " + verb
                        + (verb.equals("push") ? " --force or --delete" : verb.equals("reset") ? " --hard" : "");
    }

    private static boolean rewritesRemote(String word) {
        return word.startsWith("--force-w")
                || word.startsWith("--mir")
                || word.startsWith("--pru")
                || word.startsWith("+")
                || (word.startsWith(":") && word.length() > 1);
    }

    /** Programs take a long option by any clear start of it, and short ones run together. */
    private static boolean has(List<String> arguments, String option, char letter) {
        for (String word : arguments) {
            boolean found = word.startsWith("--")
                    ? word.length() > 3 && option.startsWith(word)
                    : word.startsWith("-") && word.indexOf(letter) > 0 && word.indexOf(' ') < 0;
            if (found) {
                return true;
            }
        }
        return false;
    }
}
