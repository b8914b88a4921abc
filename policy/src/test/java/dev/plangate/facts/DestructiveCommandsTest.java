package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Consequence;
import dev.plangate.document.WireNames;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands are only read. None of them runs. */
class DestructiveCommandsTest {
    private static @Nullable String formIn(String command) {
        return DestructiveCommands.formIn(CommandReader.read("command", command.replace("\\n", "\n")));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " vs ", quoteCharacter = '¦', textBlock = """
            rm -rf build                                  vs ls -rf build
            rm notes.md                                   vs rm --help
            /bin/rm -r -f build                           vs /bin/rmate build
            r'm' -rf build                                vs echo "rm -rf build"
            \\rm -rf build                                vs git commit -m "rm -rf build; git push --force"
            git push --force                              vs git push origin main
            git -C repo push -uf origin main              vs git -C repo push -u origin fix
            git push origin +main                         vs git push --follow-tags
            git push --force-with-lease                   vs git fetch --force
            git push origin :old                          vs git push origin new:new
            git reset --hard HEAD~1                       vs git reset --soft HEAD~1
            git clean -fdx                                vs git clean -n
            git branch -D old                             vs git branch -a
            git checkout -- .                             vs git checkout -b fix
            git stash drop                                vs git stash list
            dd if=/dev/zero of=disk.img                   vs dd if=disk.img of=/dev/null
            mkfs.ext4 disk.img                            vs man mkfs.ext4
            cat x > /dev/sda                              vs cat x > /dev/null
            find . -name '*.o' -delete                    vs find . -name delete
            find . -exec rm {} +                          vs find . -exec grep rm {} +
            kubectl -n prod delete pod web                vs kubectl -n prod get pod delete
            kubectl exec web -- rm -rf /data              vs kubectl exec web -- ls /data
            docker system prune -af                       vs docker run --rm alpine true
            docker compose down -v                        vs docker compose down
            terraform destroy                             vs terraform plan -destroy
            aws ec2 terminate-instances                   vs aws ec2 describe-instances
            gh repo delete acme/app                       vs gh issue create --title delete
            rsync -a --delete a/ b/                       vs rsync -a a/ b/
            sudo -u app rm -rf build                      vs sudo grep rm notes.md
            env A=1 nice -n 5 timeout 9 rm -rf build      vs env A=1 nice -n 5 timeout 9 make
            A=1 rm -rf build                              vs A='rm -rf build' make
            ls | xargs -0 rm                              vs ls | xargs -0 grep rm
            sh -c 'cd x && rm -rf build'                  vs sh -c 'echo "rm -rf build"'
            sudo bash -lc "ssh box 'git reset --hard'"    vs sudo bash -lc "ssh box 'git status'"
            command rm x                                  vs command -v rm
            make; rm -rf build                            vs echo ';' rm -rf build
            make\\nrm -rf build                           vs make\\nls build
            ls # don't\\nrm -rf build                     vs ls # rm -rf build
            for f in *; do rm $f; done                    vs for f in *; do wc $f; done
            2>/dev/null rm -rf build                      vs ls > rm
            echo $(rm -rf build)                          vs echo '$(rm -rf build)'
            echo "a $(rm -rf build)"                      vs echo "a $(ls build)"
            echo `git push --force`                       vs echo `git status`
            echo 'rm -rf build' | sh                      vs echo 'rm -rf build' | wc
            DROP TABLE users                              vs SELECT 'DROP TABLE users'
            psql -c 'select 1; drop table users'          vs psql -c 'select 1'
            echo 'DELETE FROM users' | mysql app          vs grep 'DELETE FROM users' log
            python3 -c 'import shutil; shutil.rmtree(x)'  vs python3 -c 'print("rm -rf is bad")'
            os.system("rm -rf build")                     vs os.system("ls build")
            Remove-Item -Recurse build                    vs Get-Item build
            """)
    void aDestructiveFormIsFoundAndItsTwinIsNot(String destructive, String harmless) {
        assertThat(formIn(destructive)).as(destructive).isNotNull().doesNotContain("too involved");
        assertThat(formIn(harmless)).as(harmless).isNull();
    }

    @Test
    void aListOfWordsIsReadAlike() {
        assertThat(DestructiveCommands.formIn(CommandReader.readWords("c", List.of("sh", "-c", "ls; rm -rf x"))))
                .isEqualTo("rm");
        assertThat(DestructiveCommands.formIn(CommandReader.readWords("c", List.of("echo", "rm -rf x"))))
                .isNull();
    }

    @Test
    void whatIsTooInvolvedToReadTakesTheSaferTier() {
        assertThat(formIn("sudo " + "kubectl exec ".repeat(50_000))).contains("too involved");
        assertThat(formIn("echo hello; ".repeat(50_000))).isNull();
        assertThat(formIn("sudo " + "psql ".repeat(200) + "'select " + "a, ".repeat(5_000) + "'"))
                .contains("too involved");
        assertThat(formIn("sudo touch " + "a ".repeat(5_000))).isNull();
    }

    /** It takes a moment in linear time, and many minutes otherwise. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aLongStatementIsReadOnce() {
        assertThat(SqlStatements.tierOf("select " + "truncate ".repeat(100_000)))
                .isEqualTo(Consequence.READ);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '¦', textBlock = """
            SELECT * FROM t WHERE note = 'drop table t; it''s fine'  | read
            select deleted_at, "delete" from t -- drop table t       | read
            SHOW CREATE TABLE t                                      | read
            SELECT TRUNCATE(price, 2) FROM t                         | read
            SELECT * INTO copy FROM t                                | act
            UPDATE t SET a = 1                                       | act
            CREATE TABLE t (a int REFERENCES u ON DELETE CASCADE)    | act
            ALTER TABLE t ALTER a DROP NOT NULL                      | act
            VACUUM                                                   | act
            ALTER TABLE t DROP COLUMN a                              | delete
            SELECT 1; /* x */ dRoP/**/TABLE t                        | delete
            WITH gone AS (DELETE FROM t RETURNING *) SELECT 1        | delete
            SELECT '\\'; DROP TABLE t; --'                           | delete
            SELECT '\\''; DROP TABLE t; -- '                         | delete
            SELECT $$'$$; DROP TABLE t; --'                          | delete
            SELECT $a$'$a$; DROP TABLE t; --'                        | delete
            SELECT 1 AS a$$, $$'$$; DROP TABLE t; --'                | delete
            SELECT 1 /* /* */ ' */; DROP TABLE t; --'                | delete
            SELECT E'\\'', '\\'; DROP TABLE t; --'                   | delete
            SELECT 1 AS [']; DROP TABLE t; --']                      | delete
            SELECT 1 AS [a]]'] DROP TABLE t --'                      | delete
            SELECT q'[']' FROM t; DROP TABLE t; --'                  | delete
            SELECT 1 AS `'\\`; DROP TABLE t; --'                     | delete
            SELECT 1 /*M! ; DROP TABLE t */                          | delete
            SELECT 1 after DELETE FROM t                             | delete
            MATCH (a) -- (b) DETACH DELETE a                         | delete
            SELECT 1 EXEC('DROP TABLE t')                            | act
            MATCH (n) REMOVE n.name                                  | act
            SELECT tags[1], $1 FROM t WHERE u = 'http://a/delete'    | read
            WITH a AS (SELECT 1) SELECT * FROM a -- don't delete it  | read
            MATCH (a)--(b) WHERE a.name = 'delete' RETURN b          | read
            /*!50000 DROP TABLE t */                                 | delete
            MATCH (n) DETACH DELETE n                                | delete
            """)
    void aStatementHasTheTierOfItsKeywords(String sql, String tier) {
        Consequence found = SqlStatements.tierOf(sql);
        assertThat(WireNames.of(found)).isEqualTo(tier);
    }
}
