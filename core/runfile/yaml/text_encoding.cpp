#include "core/runfile/yaml/text_encoding.h"

namespace paceline {

DecodedText decodeText(const QByteArray& bytes) {
    TextFormat format;
    if (const auto marked = QStringConverter::encodingForData(bytes)) {
        format.encoding = *marked;
        format.byteOrderMark = true;
    } else if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[3] == 0)) {
        // A run file starts with ASCII, whose other bytes are zero in the wide encodings.
        const bool wide = bytes[1] == 0 && bytes[2] == 0;
        const auto big = wide ? QStringConverter::Utf32BE : QStringConverter::Utf16BE;
        const auto little = wide ? QStringConverter::Utf32LE : QStringConverter::Utf16LE;
        format.encoding = bytes[0] == 0 ? big : little;
    }
    QStringDecoder decoder(format.encoding, QStringConverter::Flag::Stateless);
    QString text = decoder(bytes);
    if (decoder.hasError() && format.encoding == QStringConverter::Utf8 && !format.byteOrderMark) {
        format.encoding = QStringConverter::Latin1;
        text = QString::fromLatin1(bytes);
    }
    if (text.contains('\r')) {
        format.lineEnd = text.contains("\r\n") ? "\r\n" : "\r";
    }
    // Ctrl-Z ends a file that was joined by DOS tools.
    if (text.endsWith(QChar(0x1a))) {
        text.chop(1);
    }
    return {text.replace("\r\n", "\n").replace('\r', '\n'), format};
}

QByteArray encodeText(QString text, const TextFormat& format) {
    text.replace("\n", format.lineEnd);
    QStringEncoder encoder(format.encoding,
                           format.byteOrderMark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    const QByteArray bytes = encoder(text);
    return encoder.hasError() ? text.toUtf8() : bytes;
}

} // namespace paceline
