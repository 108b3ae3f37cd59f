//! Which class each colour of a painted class map stands for.

use super::names::List;
use crate::editing::Mask;
use crate::raster::Picture;

pub type Colour = [u8; 3];

/// The colour of each area, if the PNG stores colours and not numbers.
pub fn colours_of(bytes: &[u8], areas: &[(u32, Mask)]) -> Option<Vec<Colour>> {
    let picture = Picture::decode(bytes).ok().filter(|_| !crate::truth::has_one_channel(bytes))?;
    let colour = |(_, mask): &(u32, Mask)| {
        let run = mask.runs().first().filter(|_| mask.size() == picture.size())?;
        picture.row(run.y as usize)[run.start as usize].first_chunk().copied()
    };
    let colours: Vec<Colour> = areas.iter().map(colour).collect::<Option<_>>()?;
    colours.iter().any(|&[red, green, blue]| red != green || green != blue).then_some(colours)
}

/// Pascal VOC's colour for a label: its bits are dealt to the channels in turn, from the top.
pub fn voc(label: u8) -> Colour {
    [0, 1, 2].map(|channel| {
        let bits = (channel..8).step_by(3).zip(0..);
        bits.map(|(bit, place)| (label >> bit & 1) << (7 - place)).sum()
    })
}

/// The name of a colour's class: by the list's own colours, or else by Pascal VOC's. A colour that
/// the list does not explain is its own name.
pub fn class_of(colour: Colour, list: Option<&List>) -> String {
    let listed = list.and_then(|list| match list.colours.iter().any(Option::is_some) {
        true => list.names.get(list.colours.iter().position(|&own| own == Some(colour))?),
        false => list.of_labels().get(usize::from((1..=u8::MAX).find(|&n| voc(n) == colour)?) - 1),
    });
    listed.cloned().flatten().unwrap_or_else(|| crate::export::hex(colour))
}
