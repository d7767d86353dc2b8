# Adds pitch and formants to the table that `taualign tokens` wrote.
#
#     praat --run formants.praat tokens.csv vowels.csv 5500 "Ben,Omar"
#
# Vowels get f0, f1, f2 and f3 at their middles, and f1 and f2 at 20 and 80 % of
# their length, in Hz. Other rows, and what Praat cannot measure, get empty cells.

form Add formants to a table of tokens
    sentence Table_file tokens.csv
    sentence Output_file vowels.csv
    positive Formant_ceiling_(Hz) 5500
    comment Speakers with low voices, with commas between, get a ceiling 500 Hz lower.
    sentence Low_voices
endform

margin = 0.1

@absolute: table_file$
table_file$ = absolute.path$
@absolute: output_file$
output_file$ = absolute.path$
if output_file$ = table_file$
    exitScript: "Name another file for the output, so that the table is kept."
endif
low_voices$ = "," + replace_regex$ (low_voices$, " *, *", ",", 0) + ","

# Praat's own tables would rewrite empty cells and quotes, so lines are copied as they are.
Text reading preferences: "UTF-8"
Text writing preferences: "UTF-8"
lines = Read Strings from raw text file: table_file$
lineCount = Get number of strings
header$ = Get string: 1
@split: header$
for column to split.count
    columnOf [split.cell$ [column]] = column
endfor
if not variableExists ("columnOf[""vot_ms""]") or not variableExists ("columnOf[""audio""]")
    exitScript: table_file$, " is not a table from `taualign tokens`."
endif
Set string: 1, header$ + ",f0,f1,f2,f3,f1_20,f2_20,f1_80,f2_80"

opened$ = ""
for row from 2 to lineCount
    selectObject: lines
    line$ = Get string: row
    measures$ = ",,,,,,,,"
    if index (line$, ",vowel,")
        @split: line$
        if split.cell$ [columnOf ["class"]] = "vowel"
            @open: split.cell$ [columnOf ["audio"]]
            @measure: number (split.cell$ [columnOf ["start"]]), number (split.cell$ [columnOf ["end"]]),
            ... number (split.cell$ [columnOf ["channel"]]), split.cell$ [columnOf ["speaker"]]
        endif
    endif
    selectObject: lines
    Set string: row, line$ + measures$
endfor
Save as raw text file: output_file$
removeObject: lines
if opened$ <> ""
    removeObject: recording
endif

# Praat counts a path from the script's folder; a user counts it from the shell's.
procedure absolute: .path$
    if not index_regex (.path$, "^([/\\]|[A-Za-z]:)")
        .path$ = shellDirectory$ + "/" + .path$
    endif
endproc

# Cuts a line of CSV into .count cells.
procedure split: .rest$
    .rest$ = .rest$ + ","
    .count = 0
    while .rest$ <> ""
        .count += 1
        if startsWith (.rest$, """")
            .end = index (replace$ (mid$ (.rest$, 2, length (.rest$)), """""", "..", 0), """") + 2
            .cell$ [.count] = replace$ (mid$ (.rest$, 2, .end - 3), """""", """", 0)
        else
            .end = index (.rest$, ",")
            .cell$ [.count] = left$ (.rest$, .end - 1)
        endif
        .rest$ = mid$ (.rest$, .end + 1, length (.rest$))
    endwhile
endproc

procedure open: .path$
    if .path$ <> opened$
        if opened$ <> ""
            removeObject: recording
        endif
        opened$ = .path$
        # Praat keeps an MP3 encoder's delay, so it would measure the wrong sounds.
        if not index_regex (.path$, "(?i\.(wav|flac|aif[fc]?|sph|nist|ogg)$)")
            exitScript: "Praat would misread the times of ", .path$, ", or not read it at all. ",
            ... "Convert it to WAV, as with ffmpeg, and run `taualign tokens` on that file with the same alignment."
        endif
        isLong = index_regex (.path$, "(?i\.(wav|flac|aif[fc]?)$)")
        if isLong
            recording = Open long sound file: .path$
        else
            recording = Read from file: .path$
        endif
        recordingEnd = Get end time
    endif
endproc

# Sets measures$.
procedure measure: .start, .end, .channel, .speaker$
    .from = max (.start - margin, 0)
    .to = min (.end + margin, recordingEnd)
    if .to - .from > margin
        selectObject: recording
        if isLong
            .part = Extract part: .from, .to, "yes"
        else
            .part = Extract part: .from, .to, "rectangular", 1, "yes"
        endif
        if .channel = undefined
            .sound = Convert to mono
        else
            .sound = Extract one channel: .channel
        endif
        .ceiling = formant_ceiling
        if .speaker$ <> "" and index (low_voices$, "," + .speaker$ + ",")
            .ceiling -= 500
        endif
        measures$ = ""
        .pitch = To Pitch: 0, 60, 600
        .hertz = Get value at time: (.start + .end) / 2, "Hertz", "linear"
        @add: .hertz
        selectObject: .sound
        .formant = To Formant (burg): 0, 5, .ceiling, 0.025, 50
        .numbers# = {1, 2, 3, 1, 2, 1, 2}
        .shares# = {0.5, 0.5, 0.5, 0.2, 0.2, 0.8, 0.8}
        for .i to size (.numbers#)
            .hertz = Get value at time: .numbers# [.i], .start + .shares# [.i] * (.end - .start), "hertz", "linear"
            @add: .hertz
        endfor
        removeObject: .part, .sound, .pitch, .formant
    endif
endproc

procedure add: .hertz
    measures$ = measures$ + ","
    if .hertz <> undefined
        measures$ = measures$ + fixed$ (.hertz, 0)
    endif
endproc
