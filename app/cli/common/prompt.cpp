#include "app/cli/common/prompt.h"

#include "app/cli/common/commands.h"
#include "app/cli/common/progress.h"
#include "core/supervisor/questions.h"

#include <QProcess>

#include <fcntl.h>
#include <termios.h>
#include <thread>
#include <unistd.h>

namespace paceline {
namespace {

Descriptor terminal() {
    Descriptor own(::open("/dev/tty", O_RDWR | O_CLOEXEC));
    if (own.number() >= 0 || ::isatty(STDIN_FILENO) == 0) {
        return own;
    }
    return Descriptor(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
}

/// By OpenSSH's rules.
bool usesAskPass() {
    const QString demand = qEnvironmentVariable("SSH_ASKPASS_REQUIRE");
    const bool display = qEnvironmentVariableIsSet("DISPLAY") || qEnvironmentVariableIsSet("WAYLAND_DISPLAY");
    return !qEnvironmentVariableIsEmpty("SSH_ASKPASS") && demand != "never" &&
           (demand == "force" || (display && (demand == "prefer" || terminal().number() < 0)));
}

std::optional<QString> askProgram(const Question& question) {
    QProcess program;
    program.start(qEnvironmentVariable("SSH_ASKPASS"), {question.prompt}, QIODevice::ReadOnly);
    if (!program.waitForFinished(-1) || program.exitStatus() != QProcess::NormalExit || program.exitCode() != 0) {
        return std::nullopt;
    }
    return QString::fromUtf8(program.readAllStandardOutput()).section('\n', 0, 0);
}

std::optional<QString> askTerminal(const Descriptor& screen, const Question& question) {
    termios usual{};
    ::tcgetattr(screen.number(), &usual);
    // Ctrl-C ends the line in place of the program, which then could not turn the echo on again.
    termios asking = usual;
    asking.c_lflag &= ~static_cast<tcflag_t>(ISIG | (question.secret ? ECHO : 0));
    asking.c_cc[VEOL] = usual.c_cc[VINTR];
    ::tcsetattr(screen.number(), TCSANOW, &asking);
    const QString lead = question.again ? Cli::tr("That was refused. ") : QString();
    screen.write(
        ("\r\033[K" + printable(QString("[%1] %2%3 ").arg(question.target, lead, question.prompt))).toStdString(),
        "/dev/tty");
    std::array<char, 1024> line{};
    const ssize_t length = ::read(screen.number(), line.data(), line.size());
    ::tcsetattr(screen.number(), TCSANOW, &usual);
    const QByteArray typed(line.data(), std::max<ssize_t>(length, 0));
    screen.write(question.secret || !typed.endsWith('\n') ? "\n" : "", "/dev/tty");
    return typed.endsWith('\n') ? std::optional(QString::fromUtf8(typed.chopped(1))) : std::nullopt;
}

} // namespace

bool canAsk() {
    return usesAskPass() || terminal().number() >= 0;
}

std::optional<QString> askUser(const Question& question) {
    std::optional<QString> answer = usesAskPass() ? askProgram(question)
                                    : canAsk()    ? askTerminal(terminal(), question)
                                                  : std::nullopt;
    if (question.secret || !answer) {
        return answer;
    }
    const QString word = answer->trimmed();
    // As with ssh, the fingerprint itself may be typed, and is then compared.
    const bool trusts = QStringList{"yes", "y"}.contains(word.toLower()) || word.startsWith("SHA256:");
    return trusts ? std::optional<QString>(word.startsWith("SHA256:") ? word : "yes") : std::nullopt;
}

void answerFor(const RunDirectory& run, const RunState& state) {
    static QString last;
    const QString id = state.question["id"].toString();
    if (id.isEmpty() || state.isAbandoned() || std::exchange(last, id) == id) {
        return;
    }
    if (const Question question = questionOf(state.question); canAsk()) {
        sendAnswer(run, id, askUser(question));
    } else {
        printError(waitingText(run, state));
    }
}

void answerLogins(const RunDirectory& run) {
    RunReader reader(run, RunReader::Depth::SupervisorOnly);
    for (RunState state; canAsk() && !state.connected && !wasInterrupted() && run.isLocked();) {
        state.catchUp(reader);
        if (state.stage() == Stage::Queued && !state.activities.isEmpty()) {
            return; // Its logins may be hours away.
        }
        answerFor(run, state);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

QString waitingText(const RunDirectory& run, const RunState& state) {
    return Cli::tr("The login to %1 waits for an answer. To give it, run 'paceline watch %2' in a terminal.")
        .arg(state.question["target"].toString(), run.label());
}

} // namespace paceline
