package whisper

// Finding the weights, and the only download that taualign ever makes.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/taualign/taualign/internal/kernel"
	"github.com/taualign/taualign/internal/system/atomicfile"
	"github.com/taualign/taualign/internal/system/fault"
)

const (
	// Name is the model's on the Hugging Face hub.
	Name = "openai/whisper-base"

	// folderVariable is the environment's default for Source.Folder.
	folderVariable = "TAUALIGN_WHISPER"

	ownFile, hubFile = "whisper-base-encoder.bin", "model.safetensors"
)

// patience is how long a server may send nothing.
var patience = time.Minute

// Source says where the weights are.
type Source struct {
	// Folder holds what Fetch put there, or the hub's model.safetensors. If it is empty, the user's cache is used.
	Folder string
	// Progress, if not nil, is told how many megabytes of a download have come.
	Progress func(done, total int)
}

// The checksum admits one encoder, so a process needs only one.
var (
	opening sync.Mutex
	opened  *Encoder
)

// Open returns the encoder. The first call to succeed reads it, after a download
// if the cache lacks it. A folder that was named is only read.
func (s Source) Open(ctx context.Context) (*Encoder, error) {
	opening.Lock()
	defer opening.Unlock()
	if opened == nil {
		var e *Encoder
		if _, err := s.obtain(ctx, pinned, false, func(r io.Reader) { e = read(r, kernel.Fastest()) }); err != nil {
			return nil, err
		}
		opened = e
	}
	return opened, nil
}

// Fetch downloads the weights unless a sound copy is there, and returns its path.
func (s Source) Fetch(ctx context.Context) (string, error) {
	return s.obtain(ctx, pinned, true, func(io.Reader) {})
}

func (s Source) obtain(ctx context.Context, r release, fillFolder bool, use func(io.Reader)) (string, error) {
	named := cmp.Or(s.Folder, os.Getenv(folderVariable))
	folder := named
	if named == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", unkept(err)
		}
		folder = filepath.Join(cache, "taualign")
	}
	path, whole := filepath.Join(folder, ownFile), filepath.Join(folder, hubFile)
	problem := fmt.Errorf("%s: Whisper's encoder is not there, as %s or as whisper-base's %s", folder, ownFile, hubFile)
	for _, found := range []string{path, whole} {
		if err := r.check(found, use); err == nil {
			return found, nil
		} else if !errors.Is(err, os.ErrNotExist) {
			problem = fault.In(found, err)
		}
	}
	if named != "" && !fillFolder {
		return "", fault.Remedy(problem, "run `taualign model fetch large --whisper "+folder+"` on a computer that is online", "")
	}
	if slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))) {
		return "", unfetched(fmt.Errorf("%w, and HF_HUB_OFFLINE forbids a download", problem), "unset that")
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", unkept(err)
	}
	weights, err := r.download(ctx, s.Progress)
	if err != nil {
		return "", cmp.Or(ctx.Err(), unfetched(fmt.Errorf("cannot download Whisper's encoder: %w", err), "check the connection and HF_ENDPOINT and try again"))
	}
	if err := atomicfile.WriteBytes(path, weights); err != nil {
		return "", unkept(err)
	}
	return path, fault.In(path, r.check(path, use))
}

func unkept(cause error) error {
	return fault.Remedy(fmt.Errorf("there is nowhere to keep Whisper's encoder: %w", cause), "give `taualign model fetch large` a folder with 82 MB free, and name it when aligning", "--whisper")
}

func unfetched(cause error, remedy string) error {
	return fault.Remedy(cause, remedy+", or name a copy of the folder that `taualign model fetch large` fills on another computer", "--whisper")
}

// download keeps the weights in memory until they are known to be right, so a run that is cut short leaves nothing.
func (r release) download(ctx context.Context, progress func(done, total int)) ([]byte, error) {
	const megabyte = 1_000_000
	address := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/") + "/" + Name + "/resolve/" + r.revision + "/" + hubFile
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(errors.New("the server has stopped answering")) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", r.fileSize-r.bytes, r.fileSize-1))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	total := int(r.bytes)
	if response.StatusCode == http.StatusOK { // from a server that ignores ranges
		total = int(r.fileSize)
	} else if response.StatusCode != http.StatusPartialContent {
		return nil, fmt.Errorf("%s answers %s", request.URL.Redacted(), response.Status)
	}
	weights := make([]byte, r.bytes)
	for done, unwanted := 0, total-len(weights); done < total; {
		into := weights[max(done-unwanted, 0):]
		if done < unwanted {
			into = into[:min(len(into), unwanted-done)]
		}
		n, err := response.Body.Read(into)
		if done += n; err != nil && done < total {
			return nil, fmt.Errorf("it broke off after %d of %d MB: %w", done/megabyte, total/megabyte, cmp.Or(context.Cause(ctx), err))
		}
		silence.Reset(patience)
		if progress != nil {
			progress(done/megabyte, total/megabyte)
		}
	}
	if sum := sha256.Sum256(weights); hex.EncodeToString(sum[:]) != r.sha256 {
		return nil, fmt.Errorf("what %s sent has the wrong checksum", request.URL.Host)
	}
	return weights, nil
}
