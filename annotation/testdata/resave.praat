# Reads a TextGrid and saves what Praat made of it, in each form and encoding.
form Resave
    sentence source
    sentence folder
endform
Read from file: source$
Save as binary file: folder$ + "/binary.TextGrid"
for i to 2
    encoding$ = if i = 1 then "UTF-16" else "UTF-8" fi
    Text writing preferences: encoding$
    Save as text file: folder$ + "/long-" + encoding$ + ".TextGrid"
    Save as short text file: folder$ + "/short-" + encoding$ + ".TextGrid"
    Save as chronological text file: folder$ + "/chronological-" + encoding$ + ".TextGrid"
endfor
