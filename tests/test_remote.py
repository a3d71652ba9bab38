"""Profiles on another machine, through a real sshd."""
import gzip
import json
import os
import pwd
import shutil
import subprocess
import unittest

import remote
from remote import FAR, SSHD
from support import CLI, PROFILES, PROGRAMS, SQLITE, TESTS, by_name
from terminal import TerminalTest

SMALL = "events: Ir\nfl={}\nfn=f\n1 {}\n"


class RemoteTest(TerminalTest):
    def setUp(self):
        super().setUp()
        remote.reset()
        self.env["TMPDIR"] = str(self.write("tmp/.keep", "").parent)

    def total(self, *arguments):
        return self.json("info", *arguments)["totals"]["Ir"]

    def test_every_spelling_gives_the_local_figures(self):
        shutil.copy(SQLITE, FAR / "a b.out")
        (FAR / "a.gz").write_bytes(gzip.compress(SQLITE.read_bytes()))

        def read(location):
            # Labels come from binaries, which for a remote profile are the host's.
            return [{**row, "label": ""} for row in self.top(location)["functions"]]

        expected = read(SQLITE)
        user = subprocess.check_output(["id", "-un"], text=True).strip()
        for location in (
            "box:a b.out",
            f"{user}@box:{FAR}/a.gz",
            "box:~/a.gz",
            "ssh://box/~/a%20b.out",
            f"ssh://{user}@box{FAR}/a.gz",
        ):
            self.assertEqual(read(location), expected, location)

    def write_far(self, costs):
        for minute, (name, cost) in enumerate(costs.items()):
            (FAR / name).parent.mkdir(parents=True, exist_ok=True)
            (FAR / name).write_text(SMALL.format("a.c", cost))
            os.utime(FAR / name, ns=(0, (1700000000 + 60 * minute) * 10**9 + 123457000))

    def test_wildcards(self):
        self.write_far({"p/a.1": 1, "p/a.2": 2, "p/a.2.1": 4, "p/b c": 8, "q r/a.3": 16})
        (FAR / "p/a.4").write_text("")
        for location, total in (
            ("box:p/a.*", 7),
            ("box:p/a.[2-9]", 6),
            ("box:*/a.?", 23),
            ("box:~/p/b *", 8),
            ("box:q*", 16),
            ("box:[pq]*/", 31),
            (f"box:{FAR}/p/?.1", 1),
            ("ssh://box/~/q%20*/a.%3F", 16),
        ):
            self.assertEqual(self.total(location), total, location)
        totals = self.json("diff", "box:p/b*", "box:q*/*")["totals"]
        self.assertEqual(totals, {"old": {"Ir": 8}, "new": {"Ir": 16}})
        self.assertIn("none matches", self.refusal("top", "box:p/z*"))

    def test_wildcards_run_nothing_and_real_names_win(self):
        self.write_far({"a*": 1, "ab": 2, "x[1]": 4, "x1": 8, "$(touch ran)/`touch ran`": 16})
        for location, total in ("box:a*", 1), ("box:x[1]", 4), ("box:$(touch ran)*/`*", 16):
            self.assertEqual(self.total(location), total, location)
        for pattern in "*;touch ran", "*$(touch ran)x/*", "*'`touch ran`'", "*\ntouch ran":
            self.assertIn("none matches", self.refusal("top", f"box:{pattern}"))
        self.assertEqual(list(FAR.rglob("ran")), [])

    def test_a_list_is_the_local_one(self):
        self.write_far({"p/a": 1, "p/a.1": 2, "p/- 1 2 .\nb": 4, "p/sub/c": 8, "p/.hidden": 16})
        shutil.copy(PROFILES / "xdebug32-plain.out", FAR / "p")
        (FAR / "p/link").symlink_to("sub/c")
        (FAR / "p/dangling").symlink_to("nowhere")
        os.mkfifo(FAR / "p/pipe")
        local = self.json("list", FAR / "p")["profiles"]
        self.assertEqual(len(local), 4)
        expected = [{**row, "file": f"box:{row['file']}"} for row in local]
        self.assertEqual(self.json("list", f"box:{FAR}/p")["profiles"], expected)
        self.assertEqual(remote.logins(), 1)
        self.assertEqual(self.json("list", f"box:{FAR}/p/x*")["profiles"], expected[:1])

        (FAR / "bin").mkdir()
        for tool in "sh", "ls", "cat":
            (FAR / "bin" / tool).symlink_to(shutil.which(tool))
        (SSHD / "prelude").write_text(f"PATH={FAR}/bin")
        self.assertCountEqual(
            self.json("list", f"box:{FAR}/p")["profiles"],
            [{**row, "modified": None} for row in expected],
        )

    def test_a_list_in_the_terminal(self):
        self.write_far({"p/a.out": 11, "p/b.out": 22, "p/c.txt": 33})
        self.browse("slow:p/*.out")
        self.expect(r" 22 [^\n]*b\.out.* 11 [^\n]*a\.out.*2 profiles")
        (FAR / "p/d.out").write_text(SMALL.format("a.c", 44))
        self.expect(r" 44 [^\n]*d\.out.*3 profiles")
        self.keys("Enter")
        self.expect("44 instructions")
        self.keys(">")
        self.expect("22 instructions")
        self.keys("c", "slow:p/*.txt", "Enter")
        self.expect("33 → 22")
        self.assertEqual(remote.logins(), 1)

    def test_a_list_outlives_its_connection(self):
        # With these names they are glanced at first, so the link drops only once the list is up.
        self.write_far({"callgrind.out.a": 11, "callgrind.out.b": 11})
        remote.write_large_profile()
        remote.set_link("drop 500000")
        self.browse("slow:")
        self.expect(r"cut.*large\.out.*\nslow:: the connection to slow was lost")
        remote.set_link("")
        self.keys("R")
        self.expect(r" 60,000 [^\n]*large\.out.* 11 [^\n]*out\.a.*3 profiles")

    def test_other_formats(self):
        for file in (TESTS / "stacks").iterdir():
            shutil.copy(file, FAR / "other")
            self.assertEqual(self.top("box:other")["totals"], self.top(file)["totals"], file)

    def test_inlined_functions_come_from_the_host(self):
        shutil.copy(PROGRAMS / "loops.c", self.folder / "a.c")
        for command in (
            "mkdir obj && cc -gdwarf-4 -gsplit-dwarf -c a.c -o obj/a.o && cc obj/a.o -o app",
            "objcopy --only-keep-debug app app.dbg && objcopy -g --add-gnu-debuglink=app.dbg app",
        ):
            subprocess.run(command, shell=True, cwd=self.folder, check=True)
        self.cli("record", "-o", FAR / "inlined.out", "--", "./app")
        for name in "app", "app.dbg", "obj/a.dwo":
            shutil.move(self.folder / name, FAR)
        self.assertTrue(by_name(self.top("box:inlined.out", "--inline"))["repeat"]["inlined"])

    def test_the_home_of_a_user(self):
        user = pwd.getpwuid(os.getuid())
        folder = f"~{user.pw_name}/{os.path.relpath(FAR / 'a b', os.path.realpath(user.pw_dir))}"
        (FAR / "a b").mkdir()
        costs = {"a b/run": 1, "a b/run.1": 2, "~nobody-here": 4, "~$(touch pwned)": 8}
        for name, cost in costs.items():
            (FAR / name).write_text(SMALL.format("a.c", cost))
        (FAR / "a b/a.c").write_text("the source\n")
        self.assertIn("the source", self.cli("annotate", f"box:{folder}/run").stdout)
        for location, total in (
            (f"box:{folder}/run", 3),
            (f"box:{folder}", 3),
            (f"ssh://box/{folder}/run".replace(" ", "%20"), 3),
            ("box:~nobody-here", 4),
            ("box:~$(touch pwned)", 8),
        ):
            self.assertEqual(self.total(location), total, location)
        self.assertFalse((FAR / "pwned").exists())

    def test_a_uri_with_no_path_is_the_home_folder(self):
        (FAR / "a.out").write_text(SMALL.format("a.c", 5))
        for location in "ssh://box", f"ssh://127.0.0.1:{remote.PORT}":
            self.assertEqual(self.total(location), 5)
        self.browse(PROFILES / "shared-helper.out")
        self.expect("memcpy")
        self.keys("c")
        self.enter("ssh://box")
        self.expect("Total: 5 → 1,000")

    def test_it_is_no_master_and_forwards_no_agent(self):
        agent = subprocess.Popen(["ssh-agent", "-D", "-a", SSHD / "agent"], stdout=subprocess.PIPE)
        self.addCleanup(agent.communicate)
        self.addCleanup(agent.terminate)
        agent.stdout.readline()
        (FAR / "a.out").write_text(SMALL.format("a.c", 5))
        (SSHD / "prelude").write_text(
            f'echo ${{SSH_AUTH_SOCK:+agent}} $([ -S {SSHD}/master ] && echo master) >seen'
        )
        subprocess.run(["ssh", "-n", "sharing", "true"], check=True)
        self.assertEqual((FAR / "seen").read_text(), "agent master\n")
        self.assertEqual(self.total("sharing:a.out"), 5)
        self.assertEqual((FAR / "seen").read_text(), "\n")

    def test_an_account_without_a_shell(self):
        sftp_only = "This service allows sftp connections only."
        for prelude, reason in (
            ("exec /usr/sbin/nologin", "This account is currently not available."),
            (f"echo {sftp_only}; exit 1", sftp_only),
            ("echo Not allowed >&2; exit 1", "Not allowed"),
            ("exec /usr/lib/openssh/sftp-server", "it gave no reason"),
        ):
            (SSHD / "prelude").write_text(prelude)
            self.assertIn(
                f"no shell ({reason}); if it allows SFTP, open sftp://box:{remote.PORT}/PATH",
                self.refusal("top", f"ssh://box:{remote.PORT}/a.out"),
            )

    def test_keys_in_the_editor_leave_the_connection_alone(self):
        (FAR / "a.out").write_text(SMALL.format("a.c", 5) + "fl=b.c\nfn=g\n1 2\n")
        for name in "a.c", "b.c":
            (FAR / name).write_text(f"source of {name}\n")
        script = '#!/bin/sh\necho editing; while read -r a; do echo "got $a"; done'
        editor = self.write("editor", script)
        editor.chmod(0o755)
        self.browse("locked:a.out", before=f"EDITOR={editor}")
        self.expect("passphrase")
        self.enter("open sesame")
        self.expect("2 functions")
        self.keys("5")
        self.expect("source of a.c")
        self.keys("v")
        self.expect("editing")
        self.keys("C-z")
        self.expect("Stopped")
        self.enter("fg")
        self.expect(r"fg\n.*quern-cli")
        self.enter("more")
        self.expect("got more")
        self.keys("C-c")
        self.expect("q quit")
        self.keys("1", "j", "5")
        self.expect("source of b.c")
        self.assertEqual(remote.logins(), 1)

    def test_a_question_can_be_interrupted(self):
        self.open_shell()
        self.enter("quern-cli --no-mine locked:a.out")
        self.expect("passphrase")
        self.keys("C-c")
        self.expect(r"passphrase.*[$#]$")
        self.enter("echo status $?")
        self.expect("status 130")

    def test_a_local_file_wins(self):
        self.write("box:a.out", SMALL.format("a.c", 7))
        self.assertEqual(self.total("box:a.out"), 7)
        self.assertEqual(remote.logins(), 0)

    def test_compresses_with_what_the_far_end_has(self):
        shutil.copy(SQLITE, FAR / "a.out")
        for tools, used in (["zstd", "gzip"], "zstd"), (["gzip"], "gzip"), ([], ""):
            shutil.rmtree(FAR / "bin", ignore_errors=True)
            (FAR / "bin").mkdir()
            (FAR / "used").write_text("")
            for tool in "sh", "ls", "cat":
                (FAR / "bin" / tool).symlink_to(shutil.which(tool))
            for tool in tools:
                spy = FAR / "bin" / tool
                spy.write_text(f'#!/bin/sh\necho {tool} >used\nexec {shutil.which(tool)} "$@"\n')
                spy.chmod(0o755)
            (SSHD / "prelude").write_text(f"PATH={FAR}/bin; echo Welcome!")
            self.assertEqual(self.total("box:a.out"), 20131001)
            self.assertEqual((FAR / "used").read_text().strip(), used)

    def test_one_connection_serves_dumps_sources_and_binaries(self):
        for name in "wordcount.c", "letters.h":
            shutil.copy(TESTS.parent / "data/example" / name, FAR)
        build = "cc -g -O1 -o wordcount wordcount.c && valgrind -q --tool=callgrind "
        build += "--dump-instr=yes --dump-every-bb=4000000 --callgrind-out-file=run ./wordcount"
        subprocess.run(build, shell=True, check=True, cwd=FAR, capture_output=True)
        local = self.json("annotate", FAR / "run", "-f", "find_word", "--asm")
        far = self.json("annotate", "box:run", "-f", "find_word", "--asm")
        self.assertEqual(remote.logins(), 1)
        self.assertEqual(far["instructions"], local["instructions"])
        self.assertEqual(far["binaries"][0]["found_at"], f"box:{FAR}/wordcount")
        self.assertGreater(len(self.json("info", "box:run")["parts"]), 1)
        self.assertIn("while (*a", self.cli("annotate", "box:run", "-f", "find_word").stdout)
        self.assertEqual(os.listdir(self.env["TMPDIR"]), [".keep"])

    def test_both_sides_of_a_diff_share_a_login(self):
        shutil.copy(SQLITE, FAR / "a.out")
        expected = self.json("diff", SQLITE, SQLITE)["functions"]
        self.assertEqual(self.json("diff", "box:a.out", "box:a.out")["functions"], expected)
        self.assertEqual(remote.logins(), 1)
        self.assertEqual(self.json("diff", "box:a.out", SQLITE)["functions"], expected)

    def test_a_folder(self):
        (FAR / "runs").mkdir()
        for name, cost in ("a", 1), ("b\nc", 2), ("-d *", 4):
            (FAR / "runs" / name).write_text(SMALL.format("a.c", cost))
        self.assertEqual(self.total("box:runs"), 7)

    def test_paths_are_never_code(self):
        for name in "-rf", "a'; touch pwned; '", "$(touch pwned)`touch pwned`", '\\"%s\n*':
            (FAR / "profile").write_text(SMALL.format(name.replace("\n", "").replace("\\", ""), 5))
            shutil.copy(FAR / "profile", FAR / name)
            self.assertEqual(self.total("box:" + name), 5)
            (FAR / name).write_text("the source\n")
            source = self.json("annotate", "box:profile")["sources"][0]
            self.assertEqual(source["lines"][0]["text"], None if "\n" in name else "the source")
        self.assertFalse((FAR / "pwned").exists())

    def test_hosts_are_never_options(self):
        for host in "-oProxyCommand=touch pwned", "a@-x", "$(touch pwned)", "a b", "a;b@box":
            self.assertIn("not the name of a host", self.refusal("top", "--", host + ":a"))
        self.assertIn("not the name of a host", self.refusal("top", "ssh://-x/a"))
        self.assertEqual(remote.logins(), 0)

    def test_a_source_that_is_a_pipe_is_not_opened(self):
        os.mkfifo(FAR / "pipe.c")
        (FAR / "a.out").write_text(SMALL.format(FAR / "pipe.c", 5))
        self.assertIn(
            "not a regular file", self.json("annotate", "box:a.out")["sources"][0]["notice"]
        )

    def test_each_failure_has_its_message(self):
        (FAR / "empty").write_text("")
        for location, words in (
            ("refusing:a", "refusing refused the login"),
            ("closed:a", "cannot connect to closed"),
            ("new:a", "the key of new was not accepted"),
            ("box:a", "box:a: there is no such file"),
            ("box:empty", "the file is empty"),
        ):
            self.assertIn(words, self.refusal("top", location, start_new_session=True))

    def test_what_came_before_a_drop_stays(self):
        remote.write_large_profile("run.1")
        (FAR / "run").write_text(SMALL.format("a.c", 10**6))
        remote.set_link("drop 500000")
        run = self.cli("info", "slow:run", "--format", "json")
        self.assertIn("partial: the connection to slow was lost", run.stderr)
        document = json.loads(run.stdout)
        self.assertTrue(0 < document["totals"]["Ir"] < remote.N_FUNCTIONS)
        self.assertEqual([part["complete"] for part in document["parts"]], [False])
        run = self.cli("diff", FAR / "run", "slow:run", "--fail-above", "2", status=1)
        self.assertIn("new profile is not whole: the connection to slow was lost", run.stderr)

    def test_the_terminal_asks_and_retries(self):
        remote.write_large_profile()
        shutil.copy(PROFILES / "shared-helper.out", FAR / "a.out")
        self.browse("new:a.out")
        self.expect("continue connecting")
        self.enter("yes")
        self.expect("memcpy")
        self.keys("q")
        self.expect("status 0")
        self.enter("clear; quern-cli --no-mine locked:a.out")
        self.expect("passphrase")
        self.enter("open sesame")
        self.expect("memcpy")
        self.keys("q")
        self.expect_no("memcpy")
        remote.set_link("drop 500000")
        self.enter("quern-cli --no-mine slow:large.out")
        self.expect("partial: the connection.* R retries")
        remote.set_link("")
        self.keys("R")
        self.expect("60,000 functions")

    def test_a_password_is_asked_for_once(self):
        (FAR / "a.out").write_text(SMALL.format("a.c", 5))
        (FAR / "a.c").write_text("the source\n")
        self.browse("guest@box:a.out")
        self.expect("guest@127.0.0.1's password")
        self.enter("wrong")
        self.expect("password.*password")
        self.enter("open sesame")
        self.expect("5 instructions")
        self.keys("5")
        self.expect("the source")
        self.keys("q")
        self.expect("status 0")
        self.assertNotIn("sesame", self.screen())
        self.assertEqual(remote.logins(), 1)
        message = self.refusal("top", "guest@box:a.out", start_new_session=True)
        self.assertIn("box refused the login", message)

    def test_a_jump_host_that_asks_for_a_password(self):
        (FAR / "a.out").write_text(SMALL.format("a.c", 5))
        self.open_shell()
        self.enter("quern-cli top behind:a.out; echo status $?")
        self.expect("guest@127.0.0.1's password")
        self.enter("open sesame")
        self.expect("5 instructions.*status 0")

    def test_sshfs_is_read_once_in_order(self):
        remote.write_large_profile()
        path = remote.mount(self, "box") / "large.out"
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"
        trace = ["strace", "-f", "-o", "trace", "-P", path, "-e", "read,pread64,mmap,lseek"]
        subprocess.run(
            [*trace, CLI, "top", path],
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            check=True,
        )
        calls = [line for line in (self.folder / "trace").read_text().splitlines() if " = " in line]
        self.assertTrue(all("read" in line for line in calls), calls)
        self.assertGreater(min(int(line.split()[-1]) for line in calls[:-2]), 250_000)
        self.assertEqual(sum(int(line.split()[-1]) for line in calls), path.stat().st_size)

    def test_sftp_is_mounted_on_demand(self):
        (FAR / "a.c").write_text("the source\n")
        (FAR / "a.out").write_text(SMALL.format("a.c", 5))
        self.env.update(
            XDG_RUNTIME_DIR=str(self.folder), GVFS_DISABLE_FUSE="1", ASAN_OPTIONS="detect_leaks=0"
        )
        del self.env["G_DEBUG"]
        command = ["dbus-run-session", CLI, "annotate", f"sftp://box{FAR}/a.out"]
        run = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=60)
        self.assertIn("the source", run.stdout, run.stderr)

        near = self.write("near.out", SMALL.format("a.c", 7))
        self.browse(near, before="dbus-run-session --")
        self.expect("7 instructions")
        self.keys("c")
        self.enter(f"sftp://box{FAR}/*.out")
        self.expect("Total: 5 → 7")
        self.keys("q")
        self.expect("status 0")


if __name__ == "__main__":
    unittest.main()
