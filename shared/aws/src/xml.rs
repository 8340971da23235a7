//! Whether an XML reply has arrived whole. The SDK's parser takes one that is cut short for a shorter one.

use xmlparser::{ElementEnd, Token, Tokenizer};

/// Whether a document starts as XML, and does not close its root element.
pub(crate) fn is_cut_short_xml(bytes: &[u8]) -> bool {
    if !bytes.trim_ascii_start().starts_with(b"<") {
        return false;
    }
    let mut depth = 0usize;
    for token in Tokenizer::from(String::from_utf8_lossy(bytes).trim_start()).map_while(Result::ok) {
        match token {
            Token::ElementEnd { end: ElementEnd::Open, .. } => depth += 1,
            Token::ElementEnd { end: ElementEnd::Empty, .. } if depth == 0 => return false,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } if depth <= 1 => return false,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => depth -= 1,
            _ => {}
        }
    }
    true
}

#[cfg(test)]
mod tests {
    #[test]
    fn xml_is_whole_only_at_its_end() {
        for whole in ["<?xml version=\"1.0\"?>\n<A xmlns=\"x/y\"><B/><AB>1</AB></A>", "<A/>"] {
            assert!(!super::is_cut_short_xml(format!("{whole}\n").as_bytes()));
            assert!((1..whole.len()).all(|end| super::is_cut_short_xml(&whole.as_bytes()[..end])));
        }
        assert!(!super::is_cut_short_xml(b"{\"a\": \"<b>\"}"));
    }
}
