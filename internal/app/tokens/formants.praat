# Adds pitch and formants to the table that `taualign tokens` wrote.
#
#     praat --run formants.praat tokens.csv vowels.csv 0 ""
#
# Vowels get f0, f1, f2 and f3 at their middles, and f1 and f2 at 20 and 80 % of
# their length, in Hz. Other rows, and what Praat cannot measure, get empty cells.
#
# A speaker's ceiling is the frequency under which they have five formants. With 0
# it is the one that gives the least spread within their vowels (Escudero, Boersma,
# Rauber and Bion 2009). Where a recording ends below it, fewer formants are sought.

form Add formants to a table of tokens
    sentence Table_file tokens.csv
    sentence Output_file vowels.csv
    comment With a ceiling of 0, each speaker's own is found.
    real Formant_ceiling_(Hz) 0
    comment If you give one, speakers with low voices, with commas between, get 500 Hz less.
    sentence Low_voices
endform

margin = 0.1
# A speaker's first vowels are enough to choose by, and fewer repeats of a vowel are too few.
mostTrials = 150
leastRepeats = 8
# Ceilings are tried around the usual one for the speaker's pitch.
candidates# = from_to_by# (4000, 8000, 250)
reach = 1000

@absolute: table_file$, shellDirectory$
table_file$ = absolute.path$
folder$ = left$ (table_file$, max (rindex (table_file$, "/"), rindex (table_file$, "\")) - 1)
@absolute: output_file$, shellDirectory$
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
if not variableExists ("columnOf[""bandwidth""]") or not variableExists ("columnOf[""audio""]")
    exitScript: table_file$, " is not a table from this version's `taualign tokens`."
endif
Set string: 1, header$ + ",f0,f1,f2,f3,f1_20,f2_20,f1_80,f2_80,ceiling,formants"

opened$ = ""
speakerCount = 0
groupCount = 0
for row from 2 to if formant_ceiling > 0 then 0 else lineCount fi
    @read: row
    if isVowel
        @try
    endif
endfor
for row from 2 to lineCount
    @read: row
    measures$ = ",,,,,,,,,,"
    if isVowel
        @measure
    endif
    selectObject: lines
    Set string: row, line$ + measures$
endfor
Save as raw text file: output_file$
removeObject: lines
if opened$ <> ""
    removeObject: recording
endif

# Sets line$ and isVowel, and for a vowel what is known of it.
procedure read: .row
    selectObject: lines
    line$ = Get string: .row
    isVowel = index (line$, ",vowel,")
    if isVowel
        @split: line$
        isVowel = split.cell$ [columnOf ["class"]] = "vowel"
    endif
    if isVowel
        start = number (split.cell$ [columnOf ["start"]])
        end = number (split.cell$ [columnOf ["end"]])
        channel = number (split.cell$ [columnOf ["channel"]])
        bandwidth = number (split.cell$ [columnOf ["bandwidth"]])
        speaker$ = split.cell$ [columnOf ["speaker"]]
        .key$ = replace$ (if speaker$ = "" then split.cell$ [columnOf ["file"]] else speaker$ fi, """", "'", 0)
        if not variableExists ("numberOf[""" + .key$ + """]")
            speakerCount += 1
            numberOf [.key$] = speakerCount
            trials [speakerCount] = 0
            repeats [speakerCount] = 0
            pitches [speakerCount] = 0
            pitchSum [speakerCount] = 0
            for .c to size (candidates#)
                spread [speakerCount, .c] = 0
            endfor
        endif
        speaker = numberOf [.key$]
    endif
endproc

# Adds a vowel to its speaker's spread of log F1 and F2 under each ceiling, by Welford's method.
procedure try
    .middle = (start + end) / 2
    sound = 0
    if trials [speaker] < mostTrials and end - start >= 0.05 and split.cell$ [columnOf ["word_class"]] <> "filler"
        @extract: .middle, .middle, 0.04
    endif
    if sound
        trials [speaker] += 1
        @pitch
        if pitch.hertz <> undefined
            pitches [speaker] += 1
            pitchSum [speaker] += ln (pitch.hertz)
        endif
        .key$ = string$ (speaker) + " " + replace$ (split.cell$ [columnOf ["base"]], """", "'", 0)
        if not variableExists ("groupOf[""" + .key$ + """]")
            groupCount += 1
            groupOf [.key$] = groupCount
            members [groupCount] = 0
        endif
        .group = groupOf [.key$]
        repeats [speaker] += members [.group] > 0
        members [.group] += 1
        for .c to size (candidates#)
            @analyse: candidates# [.c]
            for .f to 2
                .hertz = Get value at time: .f, .middle, "hertz", "linear"
                .value = ln (if .hertz = undefined then analyse.top else .hertz fi)
                .mean = if members [.group] = 1 then .value else centre [.group, .c, .f] fi
                centre [.group, .c, .f] = .mean + (.value - .mean) / members [.group]
                spread [speaker, .c] += (.value - .mean) * (.value - centre [.group, .c, .f])
            endfor
            removeObject: analyse.formant
        endfor
        removeObject: sound
    endif
endproc

# Sets .hertz to the ceiling of the vowel's speaker.
procedure chooseCeiling
    if formant_ceiling > 0
        .hertz = formant_ceiling - 500 * (speaker$ <> "" and index (low_voices$, "," + speaker$ + ",") > 0)
    else
        .pitch = if pitches [speaker] then exp (pitchSum [speaker] / pitches [speaker]) else 200 fi
        .usual = if .pitch < 160 then 5000 else if .pitch < 260 then 5500 else 7000 fi fi
        .hertz = .usual
        .least = undefined
        for .c to if repeats [speaker] < leastRepeats then 0 else size (candidates#) fi
            # In a narrow band a formant too many settles between F1 and F2, and is steadier than the true one.
            .lowest = if bandwidth < .usual then .usual else .usual - reach fi
            if candidates# [.c] >= .lowest and candidates# [.c] <= .usual + reach and (.least = undefined or spread [speaker, .c] < .least)
                .least = spread [speaker, .c]
                .hertz = candidates# [.c]
            endif
        endfor
    endif
endproc

# Selects the formants of the sound. In a narrow band it seeks as many as the speaker has there.
procedure analyse: .ceiling
    .top = min (.ceiling, bandwidth)
    .count = round (10 * .top / .ceiling) / 2
    selectObject: sound
    .formant = To Formant (burg): 0, .count, .top, 0.025, 50
endproc

procedure pitch
    selectObject: sound
    .pitch = To Pitch: 0, 60, 600
    .hertz = Get value at time: (start + end) / 2, "Hertz", "linear"
    removeObject: .pitch
endproc

# Sets measures$.
procedure measure
    @extract: start, end, margin
    if sound
        measures$ = ""
        @pitch
        @add: pitch.hertz
        @chooseCeiling
        @analyse: chooseCeiling.hertz
        .numbers# = {1, 2, 3, 1, 2, 1, 2}
        .shares# = {0.5, 0.5, 0.5, 0.2, 0.2, 0.8, 0.8}
        for .i to size (.numbers#)
            .hertz = Get value at time: .numbers# [.i], start + .shares# [.i] * (end - start), "hertz", "linear"
            @add: .hertz
        endfor
        @add: analyse.top
        measures$ = measures$ + "," + string$ (analyse.count)
        removeObject: sound, analyse.formant
    endif
endproc

procedure add: .hertz
    measures$ = measures$ + ","
    if .hertz <> undefined
        measures$ = measures$ + fixed$ (.hertz, 0)
    endif
endproc

# Sets sound to a stretch of the vowel's recording with a margin, or to 0 if that is too short to measure.
procedure extract: .start, .end, .margin
    @open: split.cell$ [columnOf ["audio"]]
    .from = max (.start - .margin, 0)
    .to = min (.end + .margin, recordingEnd)
    sound = 0
    if .to - .from > 0.07
        selectObject: recording
        if isLong
            .part = Extract part: .from, .to, "yes"
        else
            .part = Extract part: .from, .to, "rectangular", 1, "yes"
        endif
        if channel = undefined
            sound = Convert to mono
        else
            sound = Extract one channel: channel
        endif
        removeObject: .part
    endif
endproc

# Praat would count a path from the script's folder.
procedure absolute: .path$, .folder$
    if not index_regex (.path$, "^([/\\]|[A-Za-z]:)")
        .path$ = .folder$ + "/" + .path$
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
        @absolute: .path$, folder$
        .path$ = absolute.path$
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
