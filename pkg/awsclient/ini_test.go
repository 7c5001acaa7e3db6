package awsclient

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/google/go-cmp/cmp"
)

const (
	idLine     = "aws_access_key_id = AKIDEXAMPLE\n"
	secretLine = "aws_secret_access_key = s3cr3t/Key+Example\n"
	plainINI   = "[default]\n" + idLine + secretLine
)

func utf16LE(s string) string {
	out := []byte{0xff, 0xfe}
	for _, b := range []byte(s) {
		out = append(out, b, 0)
	}
	return string(out)
}

var goodFiles = map[string]struct{ reason, file, token string }{
	"Plain":        {reason: "The usual form works.", file: plainINI},
	"SessionToken": {reason: "A token keeps its padding.", file: plainINI + "aws_session_token=a/b+c==", token: "a/b+c=="},
	"Windows":      {reason: "Notepad adds a BOM and CRLF.", file: "\ufeff" + strings.ReplaceAll(plainINI, "\n", "\r\n")},
	"CR":           {reason: "CR alone ends a line.", file: strings.ReplaceAll(plainINI, "\n", "\r")},
	"UTF16":        {reason: "PowerShell redirects as UTF-16.", file: utf16LE(plainINI)},
	"Comments":     {reason: "Comments fill or end a line.", file: "# a\n[default];b\n; credential_process = x\naws_access_key_id = AKIDEXAMPLE # c\n" + secretLine},
	"Spacing":      {reason: "Spaces of any sort mean nothing.", file: "\n [ default ] \n\taws_access_key_id\u00a0=\tAKIDEXAMPLE\u200b \n  " + secretLine},
	"Case":         {reason: "Names have no case.", file: "[Default]\nAWS_ACCESS_KEY_ID=AKIDEXAMPLE\n" + secretLine + "[b]\n"},
	"Quotes":       {reason: "Quotes are not part of a value.", file: "export aws_access_key_id=\"AKIDEXAMPLE\"\naws_secret_access_key: 's3cr3t/Key+Example'"},
	"OtherName":    {reason: "The only profile is used.", file: "[123456789012_Admin]\n" + idLine + secretLine},
	"DefaultWins":  {reason: "Profiles do not mix.", file: "[a]\naws_access_key_id=A\naws_session_token=T\n[profile default]\n" + idLine + secretLine},
	"OtherFields":  {reason: "Only the key fields are read.", file: "region=x\n[prod]\nendpoint_url=http://localhost\nrole_arn=x\n" + idLine + secretLine},
	"Repeated":     {reason: "The same value twice is not ambiguous.", file: plainINI + plainINI},
}

var badFiles = map[string]struct{ reason, file, want string }{
	"Process":      {"Commands are refused by name.", plainINI + "Credential_Process = s3cr3t", "line 4: credential_process is refused"},
	"OnlyComments": {"There is nothing to use.", "# s3cr3t", "there are no access keys"},
	"NoSecret":     {"The missing field is named.", "[default]\n" + idLine, "aws_secret_access_key is missing or empty"},
	"EmptyID":      {"Empty is missing.", "aws_access_key_id =\n" + secretLine, "aws_access_key_id is missing or empty"},
	"EmptyDefault": {"Another profile may be another account.", "[default]\n[prod]\n" + idLine + secretLine, "aws_access_key_id is missing"},
	"NoDefault":    {"Two profiles are ambiguous.", "[a]\n" + idLine + secretLine + "[b]\n" + idLine + secretLine, "there are 2 profiles and none is [default]"},
	"Conflict":     {"Two values are ambiguous.", plainINI + "aws_secret_access_key=s3cr3t", "lines 3 and 4 give different values"},
	"JSON":         {"Another format is refused unquoted.", `{"SecretAccessKey": "s3cr3t"}`, "line 1 is not a [profile]"},
	"Wrapped":      {"Half a value is never used.", plainINI + "s3cr3t", "line 4 is not a [profile]"},
	"Space":        {"A damaged value is caught here.", idLine + "aws_secret_access_key = s3cr3t x", "line 2: aws_secret_access_key holds a space"},
}

func TestParseCredentials(t *testing.T) {
	for name, tc := range goodFiles {
		t.Run(name, func(t *testing.T) {
			got, err := parseCredentials([]byte(tc.file))
			want := aws.Credentials{AccessKeyID: "AKIDEXAMPLE", SecretAccessKey: "s3cr3t/Key+Example", SessionToken: tc.token}
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("%s\nerror: %v\n-want +got:\n%s", tc.reason, err, diff)
			}
		})
	}
}

func TestParseCredentialsRefuses(t *testing.T) {
	for name, tc := range badFiles {
		t.Run(name, func(t *testing.T) {
			_, err := parseCredentials([]byte(tc.file))
			if err == nil || !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "s3cr3t") {
				t.Errorf("%s\ngot %v, want %q and no secret", tc.reason, err, tc.want)
			}
		})
	}
}

func FuzzParseCredentials(f *testing.F) {
	for _, tc := range goodFiles {
		f.Add([]byte(tc.file))
	}
	for _, tc := range badFiles {
		f.Add([]byte(tc.file))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := parseCredentials(data)
		if err != nil {
			if strings.Contains(err.Error(), "s3cr3t") || strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("the error quotes the file: %q", err)
			}
			return
		}
		clean := fmt.Sprintf("%s='%s'\n%s='%s'\n%s='%s'", fieldKeyID, got.AccessKeyID, fieldSecret, got.SecretAccessKey, fieldSession, got.SessionToken)
		if again, err := parseCredentials([]byte(clean)); err != nil || again != got || !got.HasKeys() {
			t.Fatalf("%+v reads back as %+v, %v", got, again, err)
		}
	})
}
