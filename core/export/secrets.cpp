#include "core/export/secrets.h"

#include "core/runs/state/run_reader.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

#include <QBitArray>
#include <QDirIterator>
#include <QRegularExpression>

#include <algorithm>

namespace paceline {
namespace {

// Shorter values aren't masked, because they would also match ordinary text.
constexpr qsizetype minKnownSecretLength = 4;    ///< For a value whose name or form shows that it is secret.
constexpr qsizetype minPossibleSecretLength = 8; ///< For any other value of an environment variable.
constexpr qsizetype minKeyFragmentLength = 10;   ///< For the beginning or the end of a generated key.

QRegularExpression caseInsensitivePattern(const QString& pattern) {
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

/// Whether the value is one word of at least 12 characters that has both letters and digits.
bool looksGenerated(const QString& value) {
    static const QRegularExpression form(R"(\A(?=.*\d)(?=.*[A-Za-z])\S{12,}\z)");
    return value.contains(form);
}

/// Whether a name says that its value is secret. HF_TOKEN and --api-key do, but tokenizer, max_tokens and pad_token
/// don't. Any other name that ends in "key", such as wandb_key or label_key, does only if its value looks generated.
bool isNamedAsSecret(const QString& name, const QString& value) {
    static const QRegularExpression secretEnding =
        caseInsensitivePattern("((?<!pad_|eos_|bos_|unk_|sep_|cls_|mask_)token|secret|pass(word|wd|phrase)?|"
                               "credentials?|auth(orization)?|(api|access|secret|private)[_-]?key)$");
    return name.contains(secretEnding) || (name.endsWith("key", Qt::CaseInsensitive) && looksGenerated(value));
}

/// The value as it reads between the quotes of a JSON string.
QString escapedAsInJson(const QString& value) {
    // Qt writes only whole documents. The value goes into a list, whose `["` and `"]` are then cut off.
    return QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact)).sliced(2).chopped(2);
}

/// The value as it reads between the quotes of Python's repr().
QString escapedAsInPython(QString value) {
    return value.replace('\\', R"(\\)").replace('\'', R"(\')").replace('\n', R"(\n)");
}

/// Finds each place where `text` has the `length` characters of `secret` that begin at `offset`. It marks them in
/// `isHidden`, together with the characters on either side for as long as those match the secret too.
void markOccurrences(QBitArray& isHidden, const QString& text, const QString& secret, qsizetype offset,
                     qsizetype length) {
    const QStringView fragment = QStringView(secret).sliced(offset, length);
    for (qsizetype index = text.indexOf(fragment); index >= 0; index = text.indexOf(fragment, index + 1)) {
        const auto inText = text.begin() + index;
        const auto inSecret = secret.begin() + offset;
        const auto matchEnd = std::mismatch(inText, text.end(), inSecret, secret.end()).first;
        const auto backwards =
            std::mismatch(std::reverse_iterator(inText), text.rend(), std::reverse_iterator(inSecret), secret.rend());
        const auto matchBegin = backwards.first.base();
        isHidden.fill(true, matchBegin - text.begin(), matchEnd - text.begin());
    }
}

template <typename Body>
std::vector<Body> readSupervisorEvents(const RunDirectory& run) {
    std::vector<Body> bodies;
    RunReader(run, RunReader::Depth::SupervisorOnly).readAll([&](const RunUpdate& update) {
        for (const JournalUpdate& journal : update.journals) {
            for (const SupervisorEvent& event : journal.supervisorEvents) {
                if (const auto* body = event.as<Body>()) {
                    bodies.push_back(*body);
                }
            }
        }
    });
    return bodies;
}

std::vector<HotPatch> readHotPatchFiles(const RunDirectory& run) {
    std::vector<HotPatch> patches;
    for (int attempt = 1; QFileInfo::exists(run.attempt(attempt)); ++attempt) {
        const QString folder = QFileInfo(run.patchFile(attempt, 1)).path();
        QDirIterator files(folder, {"*.json"});
        while (files.hasNext()) {
            patches.push_back(parseJson<HotPatch>(readFile(files.next())));
        }
    }
    return patches;
}

} // namespace

void Secrets::learn(const RunDirectory& run) {
    const QString publicText = run.name() + '\n' + run.path();
    for (const AttemptEvent& attempt : readSupervisorEvents<AttemptEvent>(run)) {
        learnSetting({}, attempt.settings.json, publicText);
        // The values of forwarded variables are never stored, but this process may have the same ones.
        for (const QString& name : attempt.forwarded) {
            learnVariable(name, qEnvironmentVariable(qPrintable(name)), publicText);
        }
    }
    for (const HostsAddedEvent& addition : readSupervisorEvents<HostsAddedEvent>(run)) {
        learnSetting({}, toJsonValue(addition.entries), publicText);
    }
    for (const HotPatch& patch : readHotPatchFiles(run)) {
        learnSetting({}, patch.settings.json, publicText);
    }
    values_.removeDuplicates();
    generatedKeys_.removeDuplicates();
}

/// Walks through the settings as JSON, so that a setting which is added later is covered too.
void Secrets::learnSetting(const QString& name, const QJsonValue& value, const QString& publicText) {
    if (value.isObject()) {
        for (const QString& key : value.toObject().keys()) {
            if (name == "env") {
                learnVariable(key, value[key].toString(), publicText);
            } else {
                learnSetting(key, value[key], publicText);
            }
        }
    } else if (value.isArray()) {
        learnList(name, value.toArray(), publicText);
    } else {
        learnText(name, value.toString());
    }
}

/// The list may be a script's arguments. In `--token VALUE`, the option before a value acts as that value's name.
void Secrets::learnList(const QString& name, const QJsonArray& items, const QString& publicText) {
    QString nameOfNext = name;
    for (const QJsonValue item : items) {
        const QString word = item.toString();
        learnSetting(word.startsWith("--") ? name : nameOfNext, item, publicText);
        const bool awaitsValue = word.startsWith('-') && !word.contains('=');
        nameOfNext = awaitsValue ? word : name;
    }
}

/// Environment variables are the usual place for secrets, so a value counts as one unless it looks harmless.
void Secrets::learnVariable(const QString& name, const QString& value, const QString& publicText) {
    // It matches HF_TOKEN and DB_PASS_1, but not TOKENIZERS_PARALLELISM.
    static const QRegularExpression secretWordInName =
        caseInsensitivePattern("(^|_)(token|secret|pass(word|wd)?|auth|key)(_|$)");
    // It matches /data/x, offline and INFO.
    static const QRegularExpression pathOrPlainWord(R"(\A(/.*|[A-Za-z][a-z]{0,15}|[A-Z]{1,16})\z)");
    static const QRegularExpression separators(R"([\s;,&=]+)");
    const auto looksHarmless = [&](const QString& text) {
        return text.contains(pathOrPlainWord) || publicText.contains(text);
    };
    learnText(name, value);
    if (name.contains(secretWordInName)) {
        addSecret(value);
    } else if (!looksHarmless(value)) {
        addSpellings(value, minPossibleSecretLength);
    }
    // A value such as "Bearer TOKEN" has its secret in one of its words.
    for (const QString& word : value.split(separators)) {
        if (looksGenerated(word) && !looksHarmless(word)) {
            addSecret(word);
        }
    }
}

/// The text may be a secret as a whole, or contain some: the login of a URL, or password=VALUE in a connection string.
void Secrets::learnText(const QString& name, const QString& value) {
    // It captures either the password of ://user:password@, or the long token of ://token@.
    static const QRegularExpression urlLogin(R"(://(?:[^/:@\s]*:([^/@\s]+)|([^/:@\s]{16,}))@)");
    // It matches password=VALUE.
    static const QRegularExpression assignment(R"(([\w-]+)=([^\s;&]+))");
    if (isNamedAsSecret(name, value)) {
        addSecret(value);
    }
    for (const QRegularExpressionMatch& login : urlLogin.globalMatch(value)) {
        addSecret(login.captured(1) + login.captured(2));
    }
    if (name == "workload_config") {
        learnWorkloadConfig(value);
        return;
    }
    for (const QRegularExpressionMatch& match : assignment.globalMatch(value)) {
        if (isNamedAsSecret(match.captured(1), match.captured(2))) {
            addSecret(match.captured(2));
        }
    }
}

/// The setting `workload_config` is JSON in a text. It is searched and not parsed, because a report shows it as it is
/// written: a secret must be masked with exactly the escapes and digits that it has there.
void Secrets::learnWorkloadConfig(const QString& json) {
    // It captures a key, and then either a string with its quotes, or a whole number.
    static const QRegularExpression member(R"re("([^"]*)"\s*:\s*(?:("(?:[^"\\]++|\\.)*+")|(\d+)))re");
    for (const QRegularExpressionMatch& match : member.globalMatch(json)) {
        const QString key = match.captured(1);
        const QString quotedText = match.captured(2);
        const QString digits = match.captured(3);
        const QString text = QJsonDocument::fromJson("[" + quotedText.toUtf8() + "]")[0].toString();
        if (isNamedAsSecret(key, text) && !text.isEmpty()) {
            addSecret(quotedText.sliced(1).chopped(1));
        }
        // A number can be a secret only as a password.
        learnText(key, key.endsWith("password") ? text + digits : text);
    }
}

void Secrets::addSecret(const QString& value) {
    // A setting such as USE_AUTH=true is only a switch.
    static const QRegularExpression switchValue = caseInsensitivePattern(R"(\A(true|false|none|null|auto)\z)");
    if (value.contains(switchValue)) {
        return;
    }
    addSpellings(value, minKnownSecretLength);
    // A path or a URL shares its beginning with harmless ones, so only its whole text is masked.
    if (looksGenerated(value) && !value.startsWith('/') && !value.contains("://")) {
        generatedKeys_ << value;
    }
}

/// Adds the ways in which a value may turn up: whole, on one line, or line by line, and each also escaped.
void Secrets::addSpellings(const QString& value, qsizetype minLength) {
    for (const QString& variant : value.split('\n') + QStringList{value, value.simplified()}) {
        const QString text = variant.trimmed();
        if (text.size() >= minLength) {
            values_ << text << escapedAsInJson(text) << escapedAsInPython(text);
        }
    }
}

QString Secrets::masked(const QString& text) const {
    // Secrets may overlap, so all of them are found before any is replaced.
    QBitArray isHidden(text.size());
    for (const QString& value : values_) {
        markOccurrences(isHidden, text, value, 0, value.size());
    }
    for (const QString& key : generatedKeys_) {
        markOccurrences(isHidden, text, key, 0, minKeyFragmentLength);
        markOccurrences(isHidden, text, key, key.size() - minKeyFragmentLength, minKeyFragmentLength);
    }
    // Each run of hidden characters becomes one mask, so the result doesn't reveal a secret's length.
    QString result;
    for (qsizetype index = 0; index < text.size(); ++index) {
        if (!isHidden[index]) {
            result += text[index];
        } else if (index == 0 || !isHidden[index - 1]) {
            result += mask;
        }
    }
    return result;
}

} // namespace paceline
