package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Consequence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The name by which a person is told of each form. The commands are only read. */
class DestructiveFormsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " is ", quoteCharacter = '¦', nullValues = "harmless", textBlock = """
            fdisk /dev/sda                          is fdisk
            fdisk -l                                is harmless
            crontab -r                              is crontab -r
            crontab -l                              is harmless
            curl -X DELETE a.test                   is curl DELETE
            curl -X GET a.test                      is harmless
            terraform apply -destroy                is terraform apply -destroy
            terraform apply                         is harmless
            docker compose down -v                  is docker down --volumes
            aws s3 sync a b --delete                is aws --delete
            kubectl apply --prune                   is kubectl --prune
            gcloud run services delete a            is gcloud delete
            docker run alpine-remove remove         is harmless
            git push -f                             is git push --force or --delete
            git reset --hard                        is git reset --hard
            git restore a                           is git restore
            git restore --staged a                  is harmless
            git restore --staged --worktree a       is git restore
            git rm a                                is git rm
            git rm --cached a                       is harmless
            git --no-pager                          is harmless
            git push origin :                       is harmless
            RM.exe a                                is rm
            DROP TABLE a                            is DROP, DELETE or TRUNCATE
            psql --command='drop table a'           is DROP, DELETE or TRUNCATE
            python3 -c 'shutil.rmtree(a)'           is rmtree()
            node -e 'fs.rmSync("a")'                is rmSync()
            node -e 'fs.readFileSync("a")'          is harmless
            sh -c 'ls;rm'                           is rm
            echo "$(rm a)"                          is rm
            echo "`rm a`"                           is rm
            echo 'rm a' | sh                        is rm
            echo rm | sh -c ls                      is harmless
            sudo -v rm a                            is rm
            a-b=1 rm a                              is harmless
            """)
    void aFormHasItsName(String command, String form) {
        assertThat(DestructiveCommands.formIn(CommandReader.read("command", command)))
                .isEqualTo(form);
    }

    @Test
    void nestingIsFollowedOnlySoFar() {
        assertThat(DestructiveCommands.formIn(CommandReader.read("c", "kubectl exec ".repeat(12) + "ls")))
                .contains("too involved");
        assertThat(DestructiveCommands.formIn(CommandReader.read("c", "kubectl exec ".repeat(4) + "ls")))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '¦', textBlock = """
            SELECT 1; VACUUM                       | ACT
            WITH a MATCH (a) -- (b) DELETE a       | DELETE
            SELECT 1 /* a */ -- drop table t       | READ
            ALTER TABLE t ALTER a DROP DEFAULT     | ACT
            ALTER TABLE t DROP                     | DELETE
            """)
    void eachStatementCounts(String sql, Consequence tier) {
        assertThat(SqlStatements.tierOf(sql)).isEqualTo(tier);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a {1..3}", "a x{b,c}"})
    void aBraceExpansionIsNotPlain(String command) {
        assertThat(CommandReader.read("c", command).plain()).isFalse();
        assertThat(CommandReader.read("c", "a {1.3} b,c").plain()).isTrue();
    }
}
