#include "app/cli/common/login_prompt.h"

#include "app/cli/common/cli.h"
#include "app/cli/common/interrupts.h"
#include "app/cli/common/terminal.h"
#include "core/supervisor/questions.h"
#include "core/support/wording.h"

#include <QProcess>

#include <array>
#include <fcntl.h>
#include <termios.h>
#include <thread>
#include <unistd.h>

namespace paceline {
namespace {

constexpr const char* controllingTerminal = "/dev/tty";

/// Opens the controlling terminal, or else standard input if that is a terminal. The descriptor's number is negative if
/// there is neither.
FileDescriptor openTerminal() {
    FileDescriptor terminal(::open(controllingTerminal, O_RDWR | O_CLOEXEC));
    if (terminal.number() >= 0 || ::isatty(STDIN_FILENO) == 0) {
        return terminal;
    }
    return FileDescriptor(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
}

bool hasTerminal() {
    return openTerminal().number() >= 0;
}

/// Whether to ask through the program in SSH_ASKPASS. These are OpenSSH's rules.
bool usesAskPass() {
    const QString requirement = qEnvironmentVariable("SSH_ASKPASS_REQUIRE");
    if (qEnvironmentVariableIsEmpty("SSH_ASKPASS") || requirement == "never") {
        return false;
    }
    if (requirement == "force") {
        return true;
    }
    const bool hasDisplay = qEnvironmentVariableIsSet("DISPLAY") || qEnvironmentVariableIsSet("WAYLAND_DISPLAY");
    return hasDisplay && (requirement == "prefer" || !hasTerminal());
}

std::optional<QString> askThroughAskPass(const Question& question) {
    QProcess program;
    program.start(qEnvironmentVariable("SSH_ASKPASS"), {question.prompt}, QIODevice::ReadOnly);
    if (!program.waitForFinished(-1) || program.exitStatus() != QProcess::NormalExit || program.exitCode() != 0) {
        return std::nullopt;
    }
    return QString::fromUtf8(program.readAllStandardOutput()).section('\n', 0, 0);
}

std::optional<QString> askOnTerminal(const FileDescriptor& terminal, const Question& question) {
    constexpr size_t maxAnswerBytes = 1024;
    termios originalMode{};
    ::tcgetattr(terminal.number(), &originalMode);
    // Ctrl-C is made to end the line instead of the program, which could otherwise not turn the echo on again.
    termios promptMode = originalMode;
    promptMode.c_lflag &= ~static_cast<tcflag_t>(ISIG);
    promptMode.c_cc[VEOL] = originalMode.c_cc[VINTR];
    if (question.secret) {
        promptMode.c_lflag &= ~static_cast<tcflag_t>(ECHO);
    }
    ::tcsetattr(terminal.number(), TCSANOW, &promptMode);

    const QString refusal = question.again ? Cli::tr("That was refused. ") : QString();
    const QString prompt = printable(QString("[%1] %2%3 ").arg(question.target, refusal, question.prompt));
    // The prompt replaces any progress bar on this line.
    terminal.write(std::string("\r") + eraseToEndOfLine + prompt.toStdString(), controllingTerminal);
    std::array<char, maxAnswerBytes> buffer{};
    const ssize_t length = ::read(terminal.number(), buffer.data(), buffer.size());
    ::tcsetattr(terminal.number(), TCSANOW, &originalMode);

    const QByteArray typed(buffer.data(), std::max<ssize_t>(length, 0));
    const bool pressedEnter = typed.endsWith('\n');
    if (question.secret || !pressedEnter) { // No line end has been echoed.
        terminal.write("\n", controllingTerminal);
    }
    if (!pressedEnter) {
        return std::nullopt;
    }
    return QString::fromUtf8(typed.chopped(1));
}

/// Interprets the answer to whether a host key should be trusted. The result is empty for a refusal.
std::optional<QString> parseHostKeyAnswer(const QString& typed) {
    QString answer = typed.trimmed();
    // As with ssh, the user may type the key's fingerprint, and the login then compares it.
    if (answer.startsWith("SHA256:")) {
        return answer;
    }
    if (QStringList{"yes", "y"}.contains(answer.toLower())) {
        return "yes";
    }
    return std::nullopt;
}

} // namespace

bool canAskUser() {
    return usesAskPass() || hasTerminal();
}

std::optional<QString> askUser(const Question& question) {
    std::optional<QString> answer;
    if (usesAskPass()) {
        answer = askThroughAskPass(question);
    } else if (hasTerminal()) {
        answer = askOnTerminal(openTerminal(), question);
    }
    if (question.secret || !answer) {
        return answer;
    }
    return parseHostKeyAnswer(*answer);
}

void answerOpenQuestion(const RunDirectory& run, const RunState& state) {
    // A question stays in the state until the supervisor has journalled that it was answered.
    static QString lastQuestionId;
    if (!state.question || state.isAbandoned() || state.question->id == lastQuestionId) {
        return;
    }
    const QuestionEvent& question = *state.question;
    lastQuestionId = question.id;
    if (canAskUser()) {
        sendAnswer(run, question.id, askUser(questionOf(question)));
    } else {
        printError(waitingForAnswerText(run, question));
    }
}

void answerUntilLoggedIn(const RunDirectory& run) {
    constexpr std::chrono::milliseconds pollInterval{20};
    RunReader reader(run, RunReader::Depth::SupervisorOnly);
    RunState state;
    while (canAskUser() && !state.connected && !wasInterrupted() && run.isLocked()) {
        state.catchUp(reader);
        const bool waitsForDevices = state.stage() == RunStage::Queued && !state.activities.isEmpty();
        if (waitsForDevices) {
            return; // The run's logins may be hours away.
        }
        answerOpenQuestion(run, state);
        std::this_thread::sleep_for(pollInterval);
    }
    if (const std::optional<Message> notice = stayAwakeNotice(state.links())) {
        printError(wording(*notice));
    }
}

QString waitingForAnswerText(const RunDirectory& run, const QuestionEvent& question) {
    return Cli::tr("The login to %1 waits for an answer. To give it, run 'paceline watch %2' in a terminal.")
        .arg(question.target, run.folderName());
}

} // namespace paceline
